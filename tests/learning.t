#!/bin/sh
# Collecting measurements and training on them.
. "$(dirname "$0")/lib.sh"

# A corpus of one program, whose workload runs the given command after the program itself.
recipe() {
    export MLCC_RECIPES="$top/recipes"
    mkdir -p "$MLCC_RECIPES"
    cat >spin.c <<'END'
#include "loops.h"
#include <stdio.h>
static int values[1000] = {1, 2, 3};
int main(void) { unsigned t = 0; for (int i = 0; i < 60000; i++) t += sum(values, 1000); printf("%u\n", t); }
END
    cat >"$MLCC_RECIPES/spin.sh" <<END
executable=spin
unpack() { cp '$PWD'/loops.[ch] '$PWD/spin.c' .; }
build() { make -f "\$here/inputs/simple.mk" PROGRAM=spin SOURCES='spin.c loops.c'; }
workload() { "\$1"; $1; }
END
    mlcc-retrain collect --rounds 1 --pairs 1 --data "$top/trial" 2>"$top/err" || true
    if grep 'cannot profile.*\(Permission denied\|not permitted\)' "$top/err"; then
        skip 'perf_event_open is refused here'
    fi
}

(
    claim 'the bundled model is what the committed measurements train, byte for byte'
    mlcc-retrain --data "$tests/../learn/corpus/measurements" --output model 2>err
    not test -s err
    cmp model "$tests/../predict/bundled.model"
    test "$(cat "$tests"/../learn/corpus/measurements/* | grep -c kind=profile)" -ge 9
)
(
    claim 'the bundled model changes a hot kind of loop, and the program computes the same'
    cp "$tests"/../examples/demo/* .
    make CC=cc
    ./demo >want
    make -B CC=mlcc
    ./demo | cmp want -
    test "$(count functions_changed)" -gt 0
    is "$(count fallbacks)" 0
)
(
    claim 'at -O3 the model leaves alone what -O3 has already turned on'
    cp "$tests"/../examples/demo/* .
    for level in 2 3; do
        mlcc -O$level -c signal.c picture.c words.c
        for source in signal.c picture.c words.c; do mlcc explain $source; done >report$level
    done
    has report2 -fvect-cost-model
    not grep -e -fvect-cost-model report3
)
(
    claim 'a program can be left out of training'
    mlcc-retrain --exclude gsm --output model
    has "$build/share/mlcc/bundled.model" gsm:
    not grep -a gsm: model
    is "$(status_of mlcc-retrain --exclude nothing --output model)" 2
    mkdir empty
    is "$(status_of mlcc-retrain --data empty --output model)" 1
    has "$top/err" 'enough trials'
)
(
    claim 'collect measures each function, resumes, and retrain then uses what it found'
    recipe true
    is "$(mlcc-retrain --json | jq -c '[.promoted, .reason]')" '[false,"there are no new measurements"]'
    is "$(mlcc-retrain collect --rounds 2 --pairs 1 --json | jq .records)" 3
    grep 'name=sum.*flags=-.*size=[1-9].*samples=[1-9].*base_samples=[1-9]' "$MLCC_DIR/feedback/inbox"
    is "$(mlcc-retrain collect --rounds 10 --pairs 1 --json | jq .records)" 8
    mkdir none
    is "$(mlcc-retrain --data none --json | jq -c '[.promoted, .records]')" '[true,11]'
    has "$MLCC_DIR/models/current.model" spin:sum
    mlcc doctor >report
    has report current.model
    is "$(mlcc-retrain --data none --json | jq .promoted)" false
)
(
    claim 'collect goes on after the bundled rounds instead of repeating them'
    recipe true
    cmake --install "$build" --prefix "$top/installed"
    PATH=$top/installed/bin:$PATH
    mlcc-retrain collect --rounds 2 --pairs 1 --data "$top/installed/share/mlcc/corpus/measurements"
    mlcc-retrain collect --rounds 1 --pairs 1
    is "$(grep -o 'round=[0-9]*' "$MLCC_DIR/feedback/inbox")" round=3
)
(
    claim 'a trial with the wrong output is recorded and never trained on'
    # shellcheck disable=SC2016 # for the recipe
    recipe 'case $1 in */trial/*) echo wrong ;; esac'
    is "$(mlcc-retrain collect --rounds 9 --pairs 1 --data data --json | jq .rejected)" 9
    is "$(status_of mlcc-retrain --data data --output model)" 1
)
(
    claim 'collect names a workload that fails or varies, and an unknown program'
    recipe 'echo out of luck >&2; false'
    is "$(status_of mlcc-retrain collect)" 1
    has "$top/err" 'out of luck'
    recipe 'date +%N'
    is "$(status_of mlcc-retrain collect)" 1
    has "$top/err" 'output varies'
    is "$(status_of mlcc-retrain collect gsn)" 2
    has "$top/err" 'there are: spin'
    is "$(status_of mlcc-retrain collect --budget soon)" 2
)
(
    claim 'a damaged record is named, and the rest is trained on'
    cp -R "$tests/../learn/corpus/measurements" data
    all=$(mlcc-retrain --data data --output model --json | jq .records)
    sed -i 's/round=3\t/round=4\t/' data/gsm.feedback
    is "$(mlcc-retrain --data data --output model --json 2>err | jq .records)" $((all - 1))
    has err 'gsm.feedback: record 4: its checksum is wrong'
)
finish
