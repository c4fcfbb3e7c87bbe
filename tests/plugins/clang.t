#!/bin/sh
# Decisions reach single functions through the LLVM plugin, and keep the promises.
# shellcheck disable=SC2154
. "$(dirname "$0")/../lib.sh"
identify_once "$old_clang" clang-19

for clang in "$old_clang" clang-19; do
    (
        claim "$clang: with nothing to change, the object is the plain one, with debug information too"
        use $clang
        plan '*:* = none'
        same -O2 -g -MD -c loops.c main.c
        all_identical
        is "$(mlcc explain --json "$ran/loops.c" | jq -r .method)" plugin
        is "$(explained "$ran/loops.c" sum '.features.ir | [.ft1_blocks > 2, .ft19_direct_calls, length] | @csv')" true,0,78
        is "$(explained "$ran/main.c" main .features.ir.ft19_direct_calls)" 4
    )
    (
        claim "$clang: size, unrolling, vectorising and interleaving are each set for one function"
        use $clang
        for flags in -Os -Oz -fno-vectorize -fvectorize-width=16 -finterleave-count=8 \
            '-fno-vectorize -funroll-count=3' '-fno-vectorize -fno-loop-reduce'; do
            plan "loops.c:scale = $flags"
            same -O2 -Wall -Werror -g -MD loops.c main.c -c
            changed loops.o scale
            kept loops.o sum
            identical loops.d main.o
            is "$(flags_of "$ran/loops.c" scale)" "$flags"
            $clang "$top"/wrapped/*.o -o app
            is "$(./app)" 2998000
        done
        is "$(count fallbacks)" 0
    )
    (
        claim "$clang: a back-end pass on loops is left out of the function that asks, and not the next"
        use $clang
        for pair in sum:scale scale:sum; do
            plan "loops.c:${pair%:*} = -fno-loop-reduce"
            MLCC_CPU=icelake-server same -O2 -c loops.c
            changed loops.o "${pair%:*}"
            kept loops.o "${pair#*:}"
        done
    )
    (
        claim "$clang: every choice of the allow-list compiles silently, and GCC's are passed over"
        use $clang
        for column in 1 2 4; do
            plan "*:* = $(mlcc help clang-flags | awk -v n=$column '$n && !/-Os/ { printf "%s ", $n }')"
            same -O2 -Wall -Werror loops.c main.c -o app
            is "$("$top/wrapped/app")" 2998000
        done
        is "$(count fallbacks)" 0
        plan '*:* = -fno-tree-pre --passes=fre,pre'
        same -O2 -c loops.c
        all_identical
        is "$(explained "$ran/loops.c" sum .reason)" 'its line in the plan is for another compiler'
    )
    (
        claim "$clang: the user's flags, pragmas and attributes win, and delicate functions stay"
        use $clang
        cat >delicate.c <<'END'
#include <setjmp.h>
#define LOOP for (int i = 0; i < n; i++) p[i] *= 3
jmp_buf buffer;
void ordinary(int *p, int n) { LOOP; }
void hinted(int *p, int n) { _Pragma("clang loop unroll_count(2)") LOOP; }
__attribute__((target("avx2"))) void targeted(int *p, int n) { LOOP; }
__attribute__((optnone)) void unoptimised(int *p, int n) { LOOP; }
void assembly(int *p, int n) { __asm__ volatile(""); LOOP; }
void jumps(int *p, int n) { if (!setjmp(buffer)) LOOP; }
END
        plan '*:* = -Oz -finterleave-count=8'
        same -O2 -c delicate.c
        changed delicate.o ordinary
        for function in hinted targeted unoptimised assembly jumps; do kept delicate.o $function; done
        plan '*:* = -fvectorize-width=16 --passes=stock,loop-vectorize'
        same -O2 -fno-vectorize -c loops.c
        all_identical
    )
    (
        claim "$clang: a vector width never reorders a floating-point sum, and fast-math by pragma is left alone"
        use $clang
        echo 'float add(const float *p, int n) { float s = 0; while (n--) s += *p++; return s; }' >add.c
        plan '*:* = -fvectorize-width=4 -finterleave-count=4 --passes=stock,loop-vectorize,reassociate'
        for setting in exact relaxed; do
            MLCC_FLOATING_POINT=$setting mlcc -O2 -c add.c
            code_of add.o add >code
            not grep addps code
        done
        # On the command line, fast-math implies `floating_point = relaxed`. A pragma does not.
        same -O2 -ffast-math -c add.c
        changed add.o add
        sed -i '1i #pragma clang fp reassociate(on)' add.c
        same -O2 -c add.c
        all_identical
    )
    (
        claim "$clang: warnings are shown once, cold and warm, and a crash never reaches the user"
        use $clang
        plan '*:* = -fvectorize-width=16'
        echo 'int idle(void) { int unused; return 0; }' >>loops.c
        same -O2 -Wall -c loops.c
        same -O2 -Wall -c loops.c
        changed loops.o sum
        on_attempt 'kill -SEGV $$'
        sed -i "s/exec gcc/exec $clang/" "$top/bin/flaky"
        MLCC_COMPILER=flaky same -O2 -Wall -c loops.c
        all_identical
        is "$(count fallback_reasons.attempt_failed)" 1
    )
    (
        claim "$clang: decisions hold with full and with thin LTO"
        use $clang
        plan 'loops.c:sum = -Oz'
        sed -i 's/^int sum/__attribute__((noinline)) &/' loops.c
        for lto in -flto -flto=thin; do
            same -O2 $lto loops.c main.c -o app
            changed app sum
            is "$("$top/wrapped/app")" 2998000
        done
    )
    (
        claim "$clang: without the plugin, the options that Clang has itself go to the whole file"
        use $clang
        plan 'loops.c:sum = -fno-vectorize -fno-machine-scheduler --passes=stock,gvn'
        MLCC_PLUGIN=none same -O2 -c loops.c
        $clang -O2 -fno-vectorize -c loops.c
        cmp loops.o "$top/wrapped/loops.o"
    )
done
finish
