#!/bin/sh
# What is decided again after an edit, and what a broken store does.
. "$(dirname "$0")/lib.sh"

family() {
    cat >family.c <<'END'
#include <assert.h>
#include "loops.h"
static int leaf(int x) { return x + 1; }
int parent(int n) { int t = 0; for (int i = 0; i < n; i++) t += leaf(i); return t; }
int grandparent(int n) { return parent(n) * 2; }
int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; }
int odd(int n) { return n ? even(n - 1) : 0; }
int stranger(const int *v, int n) { assert(n); int t = 0; while (n--) t += v[n] * FACTOR; return t; }
END
    echo '#define FACTOR 3' >>loops.h
    mlcc -O2 -c family.c
}

# Compiles again, and prints the functions that were decided afresh.
redecided() {
    mlcc stats --zero >/dev/null
    mlcc -O2 -c family.c "$@"
    mlcc explain --json family.c | jq -r '[.functions[] | select(.cached | not) | .name] | join(" ")'
}

everything='leaf parent grandparent even odd stranger'

(
    claim 'a second compile is a unit hit, and runs the compiler once'
    unroll_all
    script spy "echo \"\$*\" >>'$top/calls'; exec gcc \"\$@\""
    mlcc spy -O2 -c main.c -o cold.o
    : >"$top/calls"
    touch main.c loops.h
    mlcc spy -O2 -c main.c -o warm.o
    is "$(wc -l <"$top/calls")" 1
    is "$(count unit_hits)" 1
    cmp cold.o warm.o
)
(
    claim 'with nothing to change the probe stands, and quick never probes'
    script spy "case \$* in *-c\ loops.c) echo >>'$top/compiles' ;; esac; exec gcc \"\$@\""
    MLCC_MODEL=none mlcc spy -O2 -c loops.c
    is "$(wc -l <"$top/compiles")" 1
    unroll_all
    MLCC_EFFORT=quick mlcc spy -O2 -c loops.c
    is "$(wc -l <"$top/compiles")" 2
    is "$(explained loops.c sum '.features | map_values(length > 0) | @json')" '{"source":true,"elf":false,"ir":false}'
)
(
    claim 'editing a leaf decides again only it and its callers'
    family
    sed -i 's/x + 1/x + 2/' family.c
    is "$(redecided)" 'leaf parent grandparent'
    is "$(count function_hits) $(count function_misses)" '3 3'
    sed -i 's/: 0; }/: 2; }/' family.c
    is "$(redecided)" 'even odd'
)
(
    claim 'a comment or a moved line decides nothing again, even around an assert'
    family
    sed -i '1i /* new */\n\n' family.c
    sed -i 's/{ return/{\n\treturn/' family.c
    is "$(redecided)" ''
    is "$(count unit_hits) $(count function_hits)" '0 6'
    is "$(explained family.c stranger .line)" "$(grep -n '^int stranger' family.c | cut -d: -f1)"
)
(
    claim 'a header rewritten at once at the same size is noticed'
    family
    sed 's/FACTOR 3/FACTOR 4/' loops.h >new
    touch -r loops.h new
    cp -p new loops.h
    is "$(redecided)" stranger
)
(
    claim 'other options, recache or SOURCE_DATE_EPOCH decide everything again'
    family
    is "$(redecided -DOTHER)" "$everything"
    is "$(CPATH=. redecided)" "$everything"
    is "$(MLCC_RECACHE=1 redecided)" "$everything"
    echo '/* edit */' >>family.c
    is "$(SOURCE_DATE_EPOCH=1 redecided)" "$everything"
)
(
    claim 'every compile leaves feedback'
    unroll_all
    mlcc -O2 -c loops.c
    mlcc -O2 -c loops.c
    inbox=$MLCC_DIR/feedback/inbox
    grep 'kind=build.*cpu_us=[1-9].*base_cpu_us=[1-9].*size=[1-9].*base_size=[1-9]' "$inbox"
    grep "name=sum.*flags=$unroll.*size=[1-9].*source=.*elf=.*ir=" "$inbox"
    grep 'kind=rebuild.*cpu_us=[1-9]' "$inbox"
    mlcc doctor >report
    has report '2 records'
    test -s "$MLCC_DIR/feedback/data.mdb"
)
(
    claim 'many compiles at once share an empty store and lose no count or record'
    unroll_all
    for i in $(seq 24); do cp loops.c "unit$i.c"; done
    printf '%s\n' unit*.c | xargs -n 1 -P 24 mlcc -O2 -c 2>err
    not test -s err
    is "$(count units_changed)" 24
    mlcc doctor >report
    has report '24 records'
)
(
    claim 'a writer that never lets go delays no compile and loses no feedback'
    unroll_all
    mlcc -O2 -c loops.c -o want.o
    mlcc doctor
    exec 6>"$MLCC_DIR/decisions-v1/gate" 7>"$MLCC_DIR/feedback/gate"
    flock 6
    flock 7
    timeout 60 mlcc -O2 -c main.c 6>&- 7>&-
    timeout 60 mlcc -O2 -c loops.c 6>&- 7>&-
    cmp want.o loops.o
    exec 6>&- 7>&-
    mlcc doctor >report
    has report '3 records'
)
(
    claim 'a damaged cache is set aside, and the compile is none the wiser'
    unroll_all
    data=$MLCC_DIR/decisions-v1/data.mdb
    for damage in truncate garbage pages; do
        mlcc clean
        mlcc -O2 -c loops.c -o want.o
        case $damage in
        truncate) truncate -s 8192 "$data" ;;
        garbage) yes | head -c 20000 >"$data" ;;
        pages) yes | head -c "$(($(wc -c <"$data") - 8192))" | dd of="$data" bs=8192 seek=1 ;;
        esac
        is "$(status_of mlcc doctor)" 1
        has "$top/out" 'mlcc clean'
        is "$(status_of mlcc -O2 -c loops.c)" 0
        not test -s "$top/err"
        cmp want.o loops.o
        mlcc doctor >report
        has report 'set aside'
    done
    is "$(count store_errors)" 3
)
(
    claim 'damaged feedback is named and kept, and the rest stays readable'
    mlcc -O2 -c loops.c
    truncate -s -50 "$MLCC_DIR/feedback/inbox"
    mlcc -O2 -c main.c
    is "$(status_of mlcc doctor)" 1
    has "$top/out" 'damaged record'
    rm "$MLCC_DIR"/feedback/damaged-*
    mlcc doctor >report
    has report '1 records'
    yes | head -c 20000 >"$MLCC_DIR/feedback/data.mdb"
    same -O2 -c loops.c
    is "$(status_of mlcc doctor)" 1
    has "$top/out" 'is damaged'
    is "$(head -n 1 "$MLCC_DIR/feedback/data.mdb")" y
)
(
    claim 'limits on address space or file size only cost the store'
    unroll_all
    mlcc -O2 -c loops.c -o want.o
    for limit in --as=700000000 --fsize=6000; do
        rm -rf "$MLCC_DIR" "$MLCC_LOG" loops.o
        is "$(status_of prlimit $limit mlcc -O2 -c loops.c)" 0
        not test -s "$top/err"
        test -s loops.o
    done
)
finish
