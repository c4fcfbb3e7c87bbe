#!/bin/sh
# Decisions for single functions, and the functions that must not get any.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

loop='int t = 0; for (int i = 0; i < n; i++) t += v[i] * i;'

(
    only gcc
    claim 'functions of one file get different decisions, and the others keep their code'
    plan 'loops.c:sum = -funroll-loops' 'loops.c:scale = -fvect-cost-model=dynamic'
    same -O2 -c loops.c
    changed loops.o sum
    changed loops.o scale
    kept loops.o twice
    code_of ../wrapped/loops.o sum >unrolled
    code_of ../wrapped/loops.o scale >vectorised
    not grep xmm unrolled
    has vectorised xmm
)
(
    claim 'a hand-written memset never calls itself'
    echo 'void *memset(void *to, int c, unsigned long n) { char *p = to; while (n--) *p++ = c; return to; }' >set.c
    plan "*:* = $unroll -ftree-loop-distribution"
    is_gcc && last=-fno-tree-loop-distribute-patterns || last=-fno-builtin-memset
    for option in -ffreestanding -fno-builtin $last; do
        mlcc -O2 "$option" -c set.c
        objdump -r set.o >relocations
        not grep memset relocations
    done
    ! is_gcc || is "$(explained set.c memset .origin)" plan
)
(
    claim 'a helper is still inlined, whatever its own decision'
    echo "static int helper(int x) { return x * 3 + 1; }
int hot(const int *v, int n) { int t = 0; for (int i = 0; i < n; i++) t += helper(v[i]); return t; }" >inline.c
    plan '*:helper = -fno-tree-pre -fno-ivopts' "*:hot = $unroll"
    mlcc -O2 -c inline.c
    nm inline.o >symbols
    not grep helper symbols
    is "$(explained inline.c helper '[.origin, .features.elf] | @json')" '["none",{}]'
)
(
    only gcc
    claim 'at -O1, a decision does not bring strict aliasing with it'
    echo 'int f(int *a, float *b, int n) { int t = 0; while (n--) { *a = 1; *b = 0; t += *a; } return t; }
int main(int argc, char **argv) { int cell; int (*volatile g)() = f; return g(&cell, &cell, argc); }' >alias.c
    plan '*:* = -ftree-pre -fgcse -funroll-loops'
    mlcc -O1 alias.c -o app
    ./app
    is "$(explained alias.c f .origin)" plan
)
(
    only gcc
    claim 'with the excess precision of the x87, floating-point code is left alone'
    echo "float dot(const float *a, const float *b, int n) { float t = 0; while (n--) t += a[n] * b[n]; return t; }" >>loops.c
    unroll_all
    same -O2 -c loops.c
    changed loops.o dot
    same -O2 -mfpmath=387 -c loops.c
    kept loops.o dot
    changed loops.o sum
    MLCC_PLUGIN=none same -O2 -mfpmath=387 -c loops.c
    all_identical
)
(
    claim 'debug information names no path of mlcc'"'"'s'
    unroll_all
    same -O2 -g -frecord-gcc-switches -c loops.c
    changed loops.o sum
    is "$(strings ../wrapped/loops.o | grep 'GNU C')" "$(strings ../plain/loops.o | grep 'GNU C')"
    not grep -a -e "$build" -e "$MLCC_DIR" -e plugin ../wrapped/loops.o
)
(
    only gcc
    claim 'functions with options of their own are left alone'
    cat >>loops.c <<END
__attribute__((optimize("O1"))) int marked(const int *v, int n) { $loop return t; }
__attribute__((target("sse4.2"))) int targeted(const int *v, int n) { $loop return t; }
__attribute__((target_clones("avx2", "default"))) int cloned(const int *v, int n) { $loop return t; }
extern inline __attribute__((always_inline)) int forced(const int *v, int n) { $loop return t + 1; }
#pragma GCC optimize("no-tree-pre,O1")
int under_pragma(const int *v, int n) { $loop return t + 2; }
END
    unroll_all
    for effort in standard quick; do
        export MLCC_EFFORT=$effort
        same -O2 -c loops.c
        changed loops.o sum
        for function in marked targeted cloned.avx2 cloned.default forced under_pragma; do
            kept loops.o $function
        done
        mlcc -O2 -c loops.c
        is "$(explained loops.c marked .origin)" user
    done
)
(
    claim 'so are those with setjmp, vfork, a stack switch, assembly or a tail call to their like'
    cat >>loops.c <<END
#include <setjmp.h>
#include <ucontext.h>
#include <unistd.h>
jmp_buf there;
ucontext_t one, two;
int next(const int *v, int n);
int jumps(const int *v, int n) { if (setjmp(there)) return 0; $loop return t; }
int forks(const int *v, int n) { if (!vfork()) _exit(0); $loop return t; }
int switches(const int *v, int n) { swapcontext(&one, &two); $loop return t; }
static void barrier(void) { __asm__ volatile("" ::: "memory"); }
int assembles(const int *v, int n) { barrier(); $loop return t; }
int threads(const int *v, int n) { $loop return next(v, t); }
END
    unroll_all
    MLCC_EFFORT=quick same -O2 -c loops.c
    changed loops.o sum
    for function in jumps forks switches assembles threads; do
        kept loops.o $function
    done
)
(
    claim 'a call in dead code to a function that exists nowhere still links'
    needs_gcc 12
    write_dead_call
    weaker='-fno-tree-bit-ccp -fno-tree-pre -fno-tree-fre -fno-tree-vrp -fno-tree-dominator-opts -fno-thread-jumps'
    cc -O2 dead.c
    # shellcheck disable=SC2086 # several options
    not cc -O2 $weaker dead.c
    plan "*:* = $weaker -funroll-loops"
    for plugin in '' none; do
        MLCC_PLUGIN=$plugin mlcc -O2 -c dead.c
        cc dead.o
        is "$(flags_of dead.c f)" -funroll-loops
    done
)
(
    claim 'the compiler reads the user'"'"'s own text'
    cat >>loops.c <<'END'
int falls(int x)
{
    switch (x) {
    case 1:
        x += 2;
        /* fall through */
    case 2:
        x *= 3;
    }
    return x;
}
END
    unroll_all
    same -O2 -Wextra -Werror -c loops.c
    changed loops.o sum
)
(
    claim 'a linked or self-including source is compiled by the path given'
    mkdir real view
    cat >real/self.c <<END
#ifndef AGAIN
#define AGAIN
#include __FILE__
#include "near.h"
const char *name = __FILE__;
#if __LINE__ != 6
#error
#endif
#else
int counted(const int *v, int n) { $loop return t + __COUNTER__; }
#endif
END
    ln -s ../real/self.c view/self.c
    : >view/near.h
    plan "view/self.c:counted = $unroll"
    same -O2 -I. -c view/self.c
    changed self.o counted
    has ../wrapped/self.o view/self.c
)
(
    only gcc
    claim 'clones, assembler names and nested functions find their origin'
    cat >names.c <<END
static __attribute__((noinline)) int cloned(const int *v, int n, int unused) { $loop return t; }
int renamed(const int *v, int n) __asm__("other_name");
int renamed(const int *v, int n) { $loop return t + cloned(v, n, 1); }
int outer(const int *w, int m) { __attribute__((noipa)) int renamed(const int *v, int n) { $loop return t; } return renamed(w, m) + 1; }
END
    plan "*:cloned = $unroll" "*:renamed = $unroll"
    same -O2 -c names.c
    changed names.o "$(nm ../plain/names.o | grep -o 'cloned\..*')"
    changed names.o other_name
    kept names.o renamed.0
    mlcc -O2 -c names.c
    test "$(explained names.c renamed .features.elf.size)" -gt 0
)
(
    claim 'without a plugin that fits, the whole file gets the decision'
    plan "loops.c:sum = $unroll"
    # shellcheck disable=SC2086 # several options
    cc -O2 $unroll -c loops.c -o want.o
    echo 'not a plugin' >broken.so
    echo 'int plugin_is_GPL_compatible; int plugin_init(void) { return 1; }' | cc -shared -fPIC -x c - -o foreign.so
    for plugin in none missing.so broken.so foreign.so; do
        is "$(MLCC_PLUGIN=$plugin status_of mlcc -O2 -c loops.c)" 0
        not test -s "$top/err"
        cmp want.o loops.o
    done
    is "$(count per_file)" 4
    is "$(mlcc explain --json loops.c | jq -r .method)" file
    is "$(MLCC_PLUGIN=foreign.so status_of mlcc doctor)" 1
    has "$top/out" 'does not load'
    has "$top/out" 'decides per file'
)
(
    claim 'but not a file with a delicate function, nor one built with LTO'
    export MLCC_PLUGIN=none
    unroll_all
    passes needs_plugin -O2 -flto -frandom-seed=1 -c loops.c
    echo 'void barrier(void) { __asm__ volatile(""); }' >>loops.c
    same -O2 -c loops.c
    all_identical
)
(
    claim 'a C99 inline function with no external definition is still inlined'
    echo 'inline int only_here(const int *v) { int t = 0; for (int i = 0; i < 4; i++) t += v[i]; return t; }
int main(int argc, char **argv) { int v[4] = {argc, -1}; (void)argv; return only_here(v); }' >inline.c
    not cc -O0 inline.c
    plan '*:* = -Oz -fno-unroll-loops'
    for plugin in '' none; do
        MLCC_PLUGIN=$plugin same -O2 inline.c -o app
        ../wrapped/app
    done
    MLCC_MODEL=bundled MLCC_PLAN=none MLCC_OBJECTIVE=compile-time same -O2 inline.c -o app
    is "$(count compiles) $(count fallbacks)" '3 0'
)
(
    claim 'a function that the grammar cannot read is decided by its IR alone, or else keeps its code'
    cat >>loops.c <<'END'
int odd(int *v, int n) <% int t = 0; for (int i = 0; i < n; i++) <% t += v<:i:>; %> return t; %>
int old(v, n) int *v, n; { int t = ({ __label__ out; out: 0; }); while (n--) t += v[n]; return t; }
END
    same -O2 -Wall -w -c loops.c
    is "$(explained "$ran/loops.c" odd .origin)" rule
    export MLCC_OBJECTIVE=compile-time
    same -O2 -Wall -w -c loops.c
    kept loops.o odd
    is "$(count compiles) $(count fallbacks)" '2 0'
)
finish
