#!/bin/sh
# No decision drops a semantic or hardening flag. Each flag has a function in meaning/ and a check
# here, which is first shown to notice a build without that flag.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../random.sh"
with_each_compiler

# NAME, its flag, and the flag that undoes it.
guarded='wraps -fwrapv -fno-wrapv
aliases -fno-strict-aliasing -fstrict-aliasing
rounds -ffp-contract=off -ffp-contract=fast
tests_null -fno-delete-null-pointer-checks -fdelete-null-pointer-checks
protected -fstack-protector-strong -fno-stack-protector
probed -fstack-clash-protection -fno-stack-clash-protection
marked -fcf-protection=full -fcf-protection=none
framed -fno-omit-frame-pointer -fomit-frame-pointer
unwound -fasynchronous-unwind-tables -fno-asynchronous-unwind-tables
fortified -D_FORTIFY_SOURCE=2 -U_FORTIFY_SOURCE'
names=$(echo "$guarded" | cut -d ' ' -f 1)
flags=$(echo "$guarded" | cut -d ' ' -f 2)

has_frame_entry() {
    readelf --debug-dump=frames app | grep -q "pc=$(nm app | awk -v name="$1" '$3 == name { print $1 }')"
}

# holds NAME: whether ./app has what that flag promises.
holds() {
    case $1 in
    wraps | aliases | tests_null) ./app | grep -qx "$1 1" ;;
    rounds) code_of app rounds >code && ! grep -q vfmadd code ;;
    protected) code_of app protected | grep -q %fs:0x28 ;;
    probed) code_of app probed | grep -q 'sub  *.0x1000,%rsp' ;;
    marked) code_of app marked | grep -q endbr64 ;;
    framed) code_of app framed | grep -q %rsp,%rbp ;;
    unwound) has_frame_entry unwound ;;
    fortified) ! ./app overflowing >/dev/null 2>err && grep -q 'buffer overflow detected' err ;;
    builtin) objdump -d --disassemble=clears app >code && ! grep -q memset code ;;
    esac
}

prepare() {
    grep -qw fma /proc/cpuinfo || skip 'this processor has no FMA'
    cp "$tests"/plugins/meaning/* .
}

# make_app COMPILER OPTIONS...: all flags, unless a later option undoes one.
make_app() {
    driver=$1
    shift
    # shellcheck disable=SC2086 # several options
    "$driver" -O2 -mfma -w $flags "$@" -c guarded.c caller.c
    # shellcheck disable=SC2086
    "$driver" -O2 -mfma -w $flags "$@" guarded.o caller.o -o app
}

train() {
    make_app cc -fprofile-generate "$@"
    ./app
    is_gcc || "llvm-profdata-${REAL_CC#*-}" merge -o default.profdata ./*.profraw
}

(
    claim 'each check notices a plain build without its flag'
    prepare
    make_app cc
    for name in $names; do holds "$name" || fail "the plain build lacks $name"; done
    echo "$guarded" | while read -r name _ undoing; do
        make_app cc "$undoing"
        not holds "$name"
    done
    not holds builtin
)
for mode in plain PGO LTO "a plan's LTO"; do
    (
        claim "every flag outlasts decisions on its function, with $mode"
        prepare
        case $mode in
        PGO) train && set -- -fprofile-use ;;
        LTO) set -- -flto ;;
        esac
        for decision in "$unroll -falign-functions=64" -Oz 1 2; do
            export MLCC_MODEL=none
            case $decision in
            -*) echo "*:* = $decision" ;;
            *) echo "$names" | draw "$decision" "${REAL_CC%-*}" ;;
            esac >mlcc.plan
            [ "$mode" != "a plan's LTO" ] || echo '* = -flto' >>mlcc.plan
            make_app mlcc "$@"
            mlcc explain --json guarded.c | jq -r '.functions[] | select(.flags + .passes != []) | .name' >decided
            for name in $names; do
                grep -qx "$name" decided || fail "$name has no decision from $decision"
                holds "$name" || fail "$name lost its flag to $decision"
            done
        done
        is "$(count fallbacks)" 0
    )
done
(
    claim '-fno-builtin holds where a decision is asked for, and with PGO and LTO there is none'
    prepare
    plan "*:* = $unroll -Os -ftree-loop-distribution"
    export MLCC_OBJECTIVE=size
    make_app mlcc -fno-builtin
    is "$(explained guarded.c clears .origin)" plan
    holds builtin
    train -fno-builtin
    for mode in -fprofile-use -flto; do
        make_app mlcc -fno-builtin $mode
        holds builtin
    done
    is "$(count compiles)" 2
)
finish
