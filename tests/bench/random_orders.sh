# shellcheck shell=sh
# Gives every function of several programs a random order of passes and random flags, under the
# compiler's IR checks, and compares what the programs print. A compiler that the installation has no
# plugin for gets one from `mlcc doctor`. NEWER_GCC names one; else micromamba fetches conda-forge's.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/../random.sh"

least=2000

newer_gcc() {
    found=${NEWER_GCC:-$BENCH_WORK/conda/bin/$(uname -m)-conda-linux-gnu-gcc}
    [ -x "$found" ] ||
        quietly micromamba create -y -p "$BENCH_WORK/conda" -c conda-forge gcc_linux-64 gxx_linux-64
    echo "$found"
}

printed() {
    runner=$tree/runner
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$1" >"$runner"
    chmod +x "$runner"
    corpus run "$program" "$BENCH_WORK" "$runner" >"$work/printed" || echo 'it failed'
    cksum <"$work/printed"
}

# The functions of the tree's objects, as a plan spells them.
functions() {
    find "$tree" -name '*.o' -exec mlcc explain --json {} ';' 2>/dev/null |
        jq -r '.functions[] | select(.size > 0) | .name | gsub("="; "%3D") | gsub("#"; "%23")' | sort -u
}

# For each level, a plain build and one with random decisions. Under -Os each object is compared with
# the plain one, which lets more orders replace the stock sequence, and the build is repeated.
try_program() {
    prepare "$program"
    export MLCC_MODEL=none
    for level in -O2 -Os; do
        builds=$((builds + 1))
        MLCC_PLAN=none variant "$program" plain mlcc "$level $checks"
        expected=$(printed "$(executable "$program" plain)")
        functions | draw "$builds" "$family" >"$work/random.plan"
        mlcc stats --zero >/dev/null
        export MLCC_PLAN="$work/random.plan"
        variant "$program" random mlcc "$level $checks"
        [ "$(printed "$(executable "$program" random)")" = "$expected" ] || wrong=$((wrong + 1))
        applied=$((applied + $(mlcc stats --json | jq .functions_changed)))
        fallbacks=$((fallbacks + $(mlcc stats --json | jq .fallbacks)))
        if [ $level = -Os ]; then
            variant "$program" again mlcc "$level $checks"
            cmp -s "$(executable "$program" random)" "$(executable "$program" again)" ||
                die "$program comes out differently from the same plan"
        fi
        export MLCC_PLAN=none
    done
}

measure() (
    export MLCC_COMPILER="$1" MLCC_LOG="$work/log"
    family=gcc checks=-fchecking=2 emulator='' names='gsm yaml tinyxml2 lua zlib stb'
    case $1 in
    newer-gcc) MLCC_COMPILER=$(newer_gcc) checks="$checks -std=gnu17" ;;
    clang*) family=clang checks='' ;;
    aarch64*) emulator='qemu-aarch64 -L /usr/aarch64-linux-gnu' names='gsm yaml lua zlib stb' ;;
    esac
    mlcc doctor | grep -q '^ok *plugin' || quietly mlcc doctor --build-plugin "$MLCC_COMPILER"
    builds=0 applied=0 fallbacks=0 wrong=0
    while [ $applied -lt $least ]; do
        before=$applied
        for program in $names; do try_program; done
        [ "$applied" -gt "$before" ] || die "$1 takes no decision"
    done
    echo "$($MLCC_COMPILER -dumpversion) $builds $applied $fallbacks $wrong"
)

for compiler in ${BENCH_COMPILERS:-gcc clang-14 clang-19 aarch64-linux-gnu-gcc newer-gcc}; do
    row "$compiler" measure "$compiler"
done >"$work/table.$$"
table Compiler version builds 'decisions applied' fall-backs 'builds with wrong output' <"$work/table.$$"
