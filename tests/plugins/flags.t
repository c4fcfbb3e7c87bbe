#!/bin/sh
# What the user asked for wins, and a decision that misbehaves never shows.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

(
    claim 'with nothing to change, the object is the plain one, with debug information too'
    export MLCC_MODEL=none
    ! is_gcc || set -- -frecord-gcc-switches
    same -O2 -g3 "$@" -c loops.c
    all_identical
    is "$(count compiles)" 1
)
(
    claim 'the plugin and the command line give a decision the same meaning'
    unroll_all
    mlcc -O2 -c loops.c
    # shellcheck disable=SC2086 # several options
    cc -O2 $unroll -c loops.c -o want.o
    for function in sum scale; do
        code_of want.o $function >want
        code_of loops.o $function | cmp want -
    done
)
(
    only gcc
    claim 'GCC takes every choice of the allow-list for a single function'
    # Whether these apply depends on the code; see dispatch.t, nests.t, libc_calls.t and short_code.t.
    mlcc help flags | tr ' ' '\n' |
        grep -vE '^-f(dispatch=|jam-|tile-|inline-|machine-outline|place-blocks|rebase-addresses|chain-branches|exchange-registers)' >choices
    test "$(mlcc help flags | wc -l)" -ge 60
    awk '{ print "int f" NR "(const int *v, int n) { int t = " NR "; while (n--) t += v[n]; return t; }" }' \
        choices >all.c
    awk '{ print "all.c:f" NR " = " $0 }' choices >mlcc.plan
    MLCC_SECRETS=none mlcc -O2 -c all.c
    mlcc explain --json all.c | jq -r '.functions[].flags[]' | diff choices -
)
(
    only gcc
    claim '-Os means size, and a plan comes before the model there too'
    plan 'loops.c:sum = -fno-ivopts -fno-tree-ter'
    printf '#ifndef __OPTIMIZE_SIZE__\n#error\n#endif\n' >>loops.c
    mlcc -Os -c loops.c
    is "$(mlcc explain --json loops.c | jq -r .objective)" size
    is "$(explained loops.c sum .origin)" plan
)
(
    only gcc
    claim 'an explicit flag or param wins, and so does one that covers it'
    plan "*:* = -ftree-loop-vectorize $unroll --param=max-unroll-times=4"
    mlcc -O2 -c loops.c -fno-tree-vectorize --param max-unroll-times=3
    is "$(flags_of loops.c sum)" "$unroll"
    code_of loops.o sum >code
    not grep xmm code
    same -O2 -c loops.c -fno-tree-vectorize -fno-unroll-loops -fvect-cost-model=cheap --param=max_unroll_times=3
    all_identical
    mlcc -O2 -c loops.c -fno-tree-vectorize -fno-unroll-loops -fvect-cost-model=cheap --param=max-unroll-times=3
    is "$(explained loops.c sum .origin)" user
)
(
    only gcc
    claim 'so does a flag that only the compiler can see'
    plan '*:* = -funroll-loops -falign-loops=64'
    script hidden 'exec gcc -fno-unroll-loops -falign-loops=8 "$@"'
    mlcc hidden -O2 -c loops.c
    hidden -O2 -c loops.c -o want.o
    cmp want.o loops.o
    is "$(flags_of loops.c sum)" ''
)
(
    only gcc
    claim 'a decision that would add a warning is dropped, and that is remembered'
    needs_gcc 12
    cat >warn.c <<'END'
char small[4];
void fill(const char *from, int n) { for (int i = 0; i < n; i++) small[i] = from[i] + 1; }
END
    plan 'warn.c:fill = -fvect-cost-model=unlimited -fpeel-loops'
    cc -O2 -Wall -Werror -c warn.c
    not cc -O2 -Wall -Werror -fvect-cost-model=unlimited -fpeel-loops -c warn.c
    for effort in standard standard quick; do
        for option in -Werror -pipe; do
            MLCC_EFFORT=$effort same -O2 -Wall $option -c warn.c
            all_identical
        done
    done
    is "$(count fallback_reasons.attempt_failed)" 6
    is "$(grep -c 'failed in an earlier compile' "$MLCC_LOG")" 2
    MLCC_SECRETS=none MLCC_PLUGIN=none same -O2 -Wall -c warn.c
    all_identical
)
(
    only gcc
    claim 'the plain compiler'"'"'s warnings are shown once, cold and warm'
    unroll_all
    cat >>loops.c <<'END'
static int unused;
int unsure(const int *v, int n) { int last; for (int i = 0; i < n; i++) if (v[i] > 3) last = v[i]; return last + 1; }
END
    for _ in cold warm; do
        same -O2 -Wall -c loops.c
        has ../wrapped.err maybe-uninitialized
        changed loops.o sum
        kept loops.o unsure
    done
    echo '/* every function is still known, so there is no probe */' >>loops.c
    same -O2 -Wall -c loops.c
    changed loops.o sum
    MLCC_EFFORT=quick same -O2 -Wall -c loops.c
)
(
    claim 'a compile that crashes or hangs with its decisions is replaced by the plain one'
    unroll_all
    cc -O2 -c loops.c -o want.o
    # shellcheck disable=SC2016 # for the script
    for trouble in 'echo internal compiler error >&2; kill -SEGV $$' 'exec sleep 600'; do
        on_attempt "$trouble"
        is "$(MLCC_TIMEOUT=1 status_of mlcc flaky -O2 -c loops.c)" 0
        not test -s "$top/err"
        cmp want.o loops.o
        is "$(flags_of loops.c sum)" ''
    done
    is "$(count fallbacks)" 2
)
(
    only gcc
    claim 'a precompiled header is made plainly, and stays valid'
    unroll_all
    run_side made mlcc -O2 -c loops.h
    is "$(count passed_through.header)" 1
    cc -O2 -c loops.h
    same -O2 -H -Winvalid-pch -Werror -c loops.c
    has ../wrapped.err '! loops.h.gch'
    changed loops.o sum
)
(
    only gcc
    claim 'a header precompiled with other options does not bring them in'
    plan "*:sum = $unroll"
    echo 'int guarded(int n) { volatile char b[64]; b[n] = 1; return b[0]; }' >>loops.c
    cc -O2 -c loops.h
    same -O2 -fstack-protector-strong -H -c loops.c
    has ../wrapped.err '! loops.h.gch'
    kept loops.o guarded
)
(
    only gcc
    claim 'with LTO, decisions travel in the objects and take effect at the link'
    sed -i 's/^\(int sum\|void scale\)/__attribute__((noipa)) &/' loops.c
    plan "loops.c:sum = $unroll"
    mkdir ../plain ../wrapped
    cc -O2 -g -flto loops.c main.c -o ../plain/app
    mlcc -O2 -g -flto -c loops.c main.c
    mlcc -O2 -g -flto=auto loops.o main.o -o ../wrapped/app
    changed app sum
    kept app scale
    is "$(../wrapped/app)" "$(../plain/app)"
    is "$(count lto_links)" 1
    not grep -a fplugin ../wrapped/app
    cc -O2 -flto loops.o main.o -o ../wrapped/app
    kept app sum
)
(
    claim 'excluded sources are left alone, by setting or by comment'
    unroll_all
    mkdir crypto
    cp loops.c loops.h crypto
    for pattern in 'crypto/*' crypto crypto/ 'x.c, loops.c'; do
        MLCC_EXCLUDE=$pattern passes excluded -O2 -c crypto/loops.c
    done
    sed -i '1i /* mlcc:disable */' loops.c
    passes excluded -O2 -c loops.c
    same -O2 -c loops.c main.c
    identical loops.o
    is "$(count compiles)" 1
    ! is_gcc || changed main.o main
)
(
    claim 'no decision moves the command into or out of -Os'
    printf '#if defined __OPTIMIZE_SIZE__ != SMALL\n#error\n#endif\n' >>loops.c
    for plugin in '' none; do
        export MLCC_PLUGIN=$plugin
        plan '*:* = -Os'
        same -O2 -DSMALL=0 -c loops.c
        unroll_all
        same -Os -DSMALL=1 -c loops.c
    done
    is "$(mlcc explain --json "$ran/loops.c" | jq -r .objective)" size
    is "$(count compiles) $(count fallbacks)" '4 0'
)
(
    only clang
    claim '-fno-vectorize and -Ofast outlast a decision, with the plugin or without'
    echo 'float add(const float *p, int n) { float s = 0; while (n--) s += *p++; return s; }' >add.c
    plan '*:* = -fno-unroll-loops -fvectorize-width=8'
    for plugin in '' none; do
        export MLCC_PLUGIN=$plugin
        same -O2 -fno-vectorize -c loops.c
        changed loops.o sum
        code_of ../wrapped/loops.o sum >code
        not grep paddd code
        # Only fast-math lets the sum be vectorised, and it implies `floating_point = relaxed`.
        same -Ofast -c add.c
        changed add.o add
        code_of ../wrapped/add.o add | grep -q addps
    done
)
(
    only clang
    claim "Clang's precompiled headers stay valid, however they are named"
    unroll_all
    passes header -O2 -x c-header loops.h -o loops.h.pch
    cc -O2 -x c-header "$PWD/loops.h" -o loops.h.pch
    same -O2 -Werror -include-pch loops.h.pch -c loops.c
    changed loops.o sum
    same -O2 -Werror -include loops.h -c loops.c
    changed loops.o sum
    same -O2 -Werror -Xclang -include-pch -Xclang loops.h.pch -c loops.c
    changed loops.o sum
)
(
    claim 'a compiler that refuses a decision, or runs out of memory over it, is run plainly'
    unroll_all
    # shellcheck disable=SC2016 # for the script
    for trouble in 'set -- -fno-such-option "$@"' 'ulimit -v 9000'; do
        on_attempt "$trouble"
        MLCC_COMPILER=flaky same -O2 -c loops.c
        all_identical
    done
    is "$(count fallback_reasons.attempt_failed)" 2
)
(
    claim "under the user's own profile, only the planned function changes"
    cc -O2 -fprofile-generate -c loops.c main.c
    cc -fprofile-generate loops.o main.o -o app
    ./app
    is_gcc || "llvm-profdata-${REAL_CC#*-}" merge -o default.profdata ./*.profraw
    plan "loops.c:sum = -fno-unroll-loops -Os"
    same -O2 -Wall -Werror -fprofile-use -c loops.c
    changed loops.o sum
    kept loops.o scale
)
(
    claim 'a decision for size does not undo the alignment or the unrolling that the user asked for'
    plan '*:* = -Os'
    for option in -falign-functions=64 -falign-loops=32 -funroll-loops -ftree-vectorize; do
        same -O2 $option -c loops.c
        all_identical
    done
    same -O3 -fno-unroll-loops -c loops.c
    changed loops.o sum
)
finish
