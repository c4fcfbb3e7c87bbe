#!/bin/sh
# What is decided again after an edit, or another change.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

family() {
    cat >family.c <<'END'
#include <assert.h>
#include "loops.h"
__attribute__((used)) static int leaf(int x) { return x + 1; }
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
    script spy "echo \"\$*\" >>'$top/calls'; exec $REAL_CC \"\$@\""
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
    script spy "case \$* in *-c\ loops.c) echo >>'$top/compiles' ;; esac; exec $REAL_CC \"\$@\""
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
    claim 'another compiler or model decides everything again, and the record names the model'
    script upgraded 'exec '"$REAL_CC"' "$@"'
    use upgraded
    family
    echo '# A new release.' >>"$top/bin/upgraded"
    is "$(redecided)" "$everything"
    before=$(mlcc explain --json family.c | jq .model)
    small_start true
    is "$(MLCC_MODEL=$top/start.model redecided)" "$everything"
    not test "$(mlcc explain --json family.c | jq .model)" = "$before"
)
(
    claim 'a model that is replaced during a compile is not mixed with the old one'
    small_start true
    cp "$build/share/mlcc/bundled.model" "$top/live.model"
    script swapper "case \$* in *-E*loops.c) [ ! -f '$top/start.model' ] || mv '$top/start.model' '$top/live.model' ;; esac
exec $REAL_CC \"\$@\""
    cc -O2 -c loops.c -o want.o
    export MLCC_MODEL="$top/live.model"
    mlcc swapper -O2 -c loops.c
    cmp want.o loops.o
    has "$MLCC_LOG" 'was replaced during the compile'
    mlcc swapper -O2 -c loops.c
    is "$(count compiles)" 1
)
(
    only gcc
    claim 'a decision that was cached on another processor still leaves fused arithmetic alone'
    # With FMA, vectorising could change which of the two products is fused with the addition.
    echo 'void dot(float *y, const float *a, const float *b, int n) { for (int i = 0; i < n; i++) y[i] = a[i] * a[i] + b[i] * b[i]; }' >>loops.c
    plan '*:* = -fvect-cost-model=dynamic'
    script native "for word; do shift; [ \"\$word\" != -march=native ] || word=-march=\$CPU; set -- \"\$@\" \"\$word\"; done
exec gcc \"\$@\""
    use native
    CPU=x86-64 same -O2 -march=native -c loops.c
    changed loops.o dot
    CPU=haswell same -O2 -march=native -c loops.c
    is "$(count unit_hits)" 1
    kept loops.o dot
    changed loops.o sum
)
(
    claim 'a source or header that is written during the compile is not remembered'
    unroll_all
    for file in loops.c loops.h; do
        on_attempt "[ -f '$top/$file' ] || { sleep 0.05; echo >>$file; touch '$top/$file'; }"
        mlcc flaky -O2 -c loops.c
        mlcc flaky -O2 -c loops.c
        is "$(count unit_hits)" 0
    done
    mlcc flaky -O2 -c loops.c
    is "$(count unit_hits)" 1
)
(
    claim 'a new header that hides an old one is noticed, wherever it is searched first'
    unroll_all
    mkdir -p first/sub second/sub
    echo '#define LIMIT 3' >second/sub/limit.h
    sed -i '1i #include "sub/limit.h"' loops.c
    for place in first/sub sub; do
        mlcc -O2 -Ifirst -isystem second -c loops.c
        : >first/unrelated.h
        mlcc stats --zero
        mlcc -O2 -Ifirst -isystem second -c loops.c
        is "$(count unit_hits)" 1
        mkdir -p $place
        echo '#define LIMIT 4' >$place/limit.h
        mlcc -O2 -Ifirst -isystem second -c loops.c
        is "$(count unit_hits)" 1
    done
)
(
    claim 'a hit gives the errors that the plain compiler gives, even for a change that it cannot see'
    plan '*:* = -Oz'
    printf '#if __has_include("later.h")\n#warning it has come\n#endif\n' >>loops.c
    mlcc -Os -Werror -c loops.c
    mlcc -Os -Werror -c loops.c
    is "$(count unit_hits) $(count units_changed)" '1 2'
    : >later.h
    not cc -Os -Werror -c loops.c
    not mlcc -Os -Werror -c loops.c
)
(
    claim 'a failure whose cause may pass is not remembered'
    unroll_all
    mlcc -O2 -c loops.c -o expected.o
    # shellcheck disable=SC2016 # for the script
    for trouble in 'kill -KILL $$' 'echo no space left >&2; exit 1' 'exec sleep 600'; do
        rm -rf "$MLCC_DIR"
        on_attempt "if [ -e broken ]; then $trouble; fi"
        : >broken
        MLCC_TIMEOUT=1 mlcc flaky -O2 -c loops.c
        is "$(count fallback_reasons.attempt_failed)" 1
        rm broken
        mlcc flaky -O2 -c loops.c
        cmp loops.o expected.o
    done
)
(
    claim 'nor is what the compiles of candidates chose while they were failing'
    export MLCC_EFFORT=thorough
    cp "$tests/project/app.h" "$tests/project/main.c" .
    cat main.c "$tests/project/rare.c" >>loops.c
    MLCC_DIR=$top/other mlcc -Os -c loops.c -o expected.o
    on_attempt '[ ! -e broken ] || exit 1'
    : >broken
    mlcc flaky -Os -c loops.c
    not cmp loops.o expected.o
    rm broken
    mlcc flaky -Os -c loops.c
    cmp loops.o expected.o
)
finish
