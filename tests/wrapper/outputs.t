#!/bin/sh
# The files and messages that a compile leaves.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

(
    claim 'dependency files equal the plain ones, cold and warm'
    unroll_all
    mkdir obj
    for _ in cold warm; do
        same -O2 -MD -c main.c -o obj/main.o
        identical obj/main.d
        same -O2 -MMD -MP -MF deps -MT a -MQ 'b$' -c loops.c
        identical deps
        changed loops.o sum
        same -O2 -MMD -c main.c loops.c
        identical main.d loops.d
        same -O2 -Wp,-MD,kernel.d -Wp,-DX -c loops.c
        identical kernel.d
        changed loops.o sum
    done
)
(
    only gcc
    claim 'so do those asked for in the environment, which the compiler appends to'
    unroll_all
    for variable in DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES; do
        mlcc clean
        export "$variable=deps"
        same -O2 -c loops.c
        unset "$variable"
        identical deps
        changed loops.o sum
    done
)
(
    claim 'side files keep their names, and nothing else appears'
    unroll_all
    ! is_gcc || set -- -fcallgraph-info -fdump-tree-original -Wa,-a=listing
    for option in -gsplit-dwarf -save-temps -fstack-usage "$@"; do
        same -O2 -g "$option" -c loops.c -o named.o
        changed named.o sum
        same -O2 -g "$option" loops.c main.c -o app
        changed app sum
    done
    is "$(ls -A "$TMPDIR")" ''
)
(
    claim 'without -o, the object goes to the current folder'
    unroll_all
    mkdir src
    mv loops.* src
    same -O2 -c src/loops.c
    changed loops.o sum
)
(
    claim 'on a terminal, warnings keep their colour'
    unroll_all
    echo 'static int unused;' >>loops.c
    export TERM=xterm
    /usr/bin/script -qec 'cc -O2 -Wall -c loops.c' /dev/null >want
    has want "$(printf '\033[')"
    for _ in cold warm; do
        /usr/bin/script -qec 'mlcc -O2 -Wall -c loops.c' /dev/null >got
        cmp want got
    done
    is "$(count units_changed)" 2
)
(
    claim 'megabytes of diagnostics arrive whole, on a pipe or a terminal, or are dropped if unread'
    unroll_all
    seq -f "#warning %g $(printf '%0300d' 0)" 3000 >>loops.c
    same -O2 -c loops.c
    test "$(wc -c <../wrapped.err)" -gt 1900000
    /usr/bin/script -qec 'mlcc -O2 -c loops.c' /dev/null >got
    is "$(grep -c -e Wcpp -e 'W#warnings' got)" 3000
    rm loops.o
    mlcc -O2 -c loops.c 2>&1 | head -n 1
    test -s loops.o
)
(
    claim 'stdout and stderr keep their order in one file'
    unroll_all
    script chatty 'case $* in *-o\ told.o) echo 1; echo 2 >&2; echo 3 ;; esac; exec '"$REAL_CC"' "$@"'
    mlcc chatty -O2 -c loops.c -o told.o >both 2>&1
    is "$(xargs <both)" '1 2 3'
)
(
    claim 'the bytes do not depend on the cache, the job order or the folder'
    cp "$tests"/../examples/demo/*.[ch] .
    rm loops.c
    is_gcc || export MLCC_OBJECTIVE=size
    mkdir ../first ../second
    cp ./*.[ch] ../first
    cp ./*.[ch] ../second
    (cd ../first && for source in *.c; do mlcc -O2 -c "$source"; done)
    test "$(count units_changed)" -gt 0
    (cd ../second && printf '%s\n' ./*.c | sort -r | MLCC_DIR=$top/other xargs -n 1 -P 4 mlcc -O2 -c)
    diff -r ../first ../second
    (cd ../second && rm ./*.o && mlcc -O2 -c ./*.c && mlcc -O2 -c ./*.c)
    test "$(count unit_hits)" -gt 0
    diff -r ../first ../second
)
(
    only gcc
    claim 'a model learnt on this machine is ignored under SOURCE_DATE_EPOCH, a plan or a pinned model'
    model_used() {
        mlcc -O2 -c loops.c
        mlcc explain --json loops.c | jq -r .model
    }
    bundled=$(model_used)
    mkdir "$MLCC_DIR/models"
    small_start true
    cp "$top/start.model" "$MLCC_DIR/models/current.model"
    not test "$(model_used)" = "$bundled"
    is "$(SOURCE_DATE_EPOCH=1 model_used)" "$bundled"
    is "$(MLCC_MODEL=bundled model_used)" "$bundled"
    echo 'version = 1' >mlcc.plan
    is "$(model_used)" "$bundled"
    is "$(count unit_hits)" 1
)
(
    only clang
    claim "Clang's own side files keep their names"
    unroll_all
    same -O2 -c loops.c -o named.o -MJ entry.json -ftime-trace --serialize-diagnostics said.dia
    changed named.o sum
    is "$(sed 's/,$//' ../wrapped/entry.json | jq -r '.file + " " + .output')" 'loops.c named.o'
)
(
    only clang
    claim 'the value of an option that takes a separate one is not taken for an input'
    unroll_all
    mkdir fragments
    mlcc -O2 -gen-cdb-fragment-path fragments -mthread-model posix -fdebug-compilation-dir . -c loops.c
    is "$(count compiles) $(count fallbacks) $(count units_changed)" '1 0 1'
    is "$(cat fragments/* | grep -c '"file": "loops.c"')" "$(find fragments -type f | wc -l)"
)
finish
