#!/bin/sh
# The `cpu` setting: which processor is chosen, and what that does.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

chosen() {
    mlcc explain --json "$1" | jq -r '"\(.cpu) \(.branches_padded)"'
}

# How many of an object's conditional jumps cross or end on a 32-byte boundary.
jumps_on_boundaries() {
    objdump -d --insn-width=15 "$1" | perl -ne '
        $count++ if /^ *(\w+):\t([^\t]+)\tj(?!mp)/ && hex($1) % 32 + (() = $2 =~ /\w\w/g) >= 32;
        END { print $count + 0 }'
}

write_branches() {
    echo 'void g(int); void branches(volatile int *p) {' >branches.c
    seq 60 | awk '{ print "if (p[" $1 "] > " $1 * $1 ") g(" $1 ");" }' >>branches.c
    echo '}' >>branches.c
}

(
    claim 'by default and for Skylake, no jump touches a 32-byte boundary, however the processor is named'
    write_branches
    MLCC_CPU=znver3 mlcc -O2 -c branches.c
    is "$(chosen branches.c)" 'znver3 false'
    test "$(jumps_on_boundaries branches.o)" -gt 0
    mlcc -O2 -c branches.c
    is "$(chosen branches.c) $(jumps_on_boundaries branches.o)" 'generic true 0'
    MLCC_CPU=skylake mlcc -O2 -c branches.c
    is "$(chosen branches.c) $(jumps_on_boundaries branches.o)" 'skylake true 0'
    mlcc explain branches.c >"$top/out"
    has "$top/out" "For the processor skylake, because the 'cpu' setting names it; branches are padded"
    mlcc -O2 -march=cascadelake -c branches.c
    is "$(chosen branches.c) $(jumps_on_boundaries branches.o)" 'cascadelake true 0'
    mlcc -O2 -march=cascadelake -mtune=znver3 -c branches.c
    is "$(chosen branches.c)" 'znver3 false'
    is "$(count fallbacks)" 0
)
(
    claim 'assembly and excluded code are not padded'
    export MLCC_CPU=skylake
    write_branches
    { cat branches.c && echo '__asm__(".text; table: jmp table");'; } >assembly.c
    echo '/* mlcc:disable */' | cat - branches.c >secret.h
    echo '#include "secret.h"' >user.c
    mlcc -O2 -c assembly.c user.c
    is "$(chosen assembly.c), $(chosen user.c)" 'skylake false, skylake false'
    same -O2 -c user.c
    identical user.o
)
(
    claim 'for Zen, a kernel starts a cache line, and the program still runs on an old processor'
    needs qemu-x86_64
    MLCC_CPU=znver3 mlcc -O2 main.c loops.c -o zen
    is $((0x$(nm zen | awk '$3 == "scale" { print $1 }') % 64)) 0
    case $(flags_of loops.c scale) in *-falign-functions=64*) ;; *) fail 'scale is not aligned' ;; esac
    MLCC_CPU=skylake mlcc -O2 main.c loops.c -o skylake
    cc -O2 main.c loops.c -o plain
    for program in zen skylake; do
        is "$(qemu-x86_64 -cpu core2duo $program)" "$(./plain)"
    done
)
(
    only gcc
    claim "only 'native' goes by this machine's processor, and not where the build must not depend on it"
    needs qemu-x86_64
    needs_plain_build
    on() {
        model=$1 program=$2
        shift 2
        qemu-x86_64 -cpu "$model" "$build/$program" "$@" 2>/dev/null
    }
    for model in Skylake-Server EPYC-Milan; do
        MLCC_RECACHE=1 on $model bin/mlcc -O2 -c loops.c -o $model.o
        on "$model" libexec/mlcc/mlcc-tool stamp "$model.stamp"
    done
    cmp Skylake-Server.o EPYC-Milan.o
    cmp Skylake-Server.stamp EPYC-Milan.stamp

    export MLCC_CPU=native
    on Skylake-Server bin/mlcc -O2 -c loops.c
    is "$(chosen loops.c)" 'skylake-avx512 true'
    on EPYC-Milan bin/mlcc -O2 -c loops.c
    is "$(chosen loops.c) $(count unit_hits)" 'znver3 false 0'
    SOURCE_DATE_EPOCH=1 on Skylake-Server bin/mlcc -O2 -c loops.c
    is "$(chosen loops.c)" 'generic true'

    on Skylake-Client libexec/mlcc/mlcc-tool doctor >"$top/out" || :
    has "$top/out" "skylake, because it is this machine's; branches are padded"
    on Skylake-Client libexec/mlcc/mlcc-tool stamp first
    on EPYC-Milan libexec/mlcc/mlcc-tool stamp second
    not cmp first second

    printf '%s\n' 'options = -O2' >mlcc.plan
    on Skylake-Server bin/mlcc -O2 -c loops.c
    is "$(chosen loops.c)" 'generic false'
    on Skylake-Client libexec/mlcc/mlcc-tool stamp first
    on EPYC-Milan libexec/mlcc/mlcc-tool stamp second
    cmp first second
)
(
    only gcc
    claim 'a cross compiler gets no processor, and a wrong name is a mistake'
    needs aarch64-linux-gnu-gcc
    MLCC_CPU=skylake mlcc aarch64-linux-gnu-gcc -O2 -c loops.c
    is "$(chosen loops.c) $(count fallbacks)" 'generic false 0'
    is "$(MLCC_CPU=skylark status_of mlcc doctor)" 1
    has "$top/out" 'one of: native generic'
)
finish
