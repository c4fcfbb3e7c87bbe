#!/bin/sh
# Collecting measurements and training on them.
. "$(dirname "$0")/../lib.sh"

# A corpus of one program, whose workload runs the given command after the program itself.
recipe() {
    spin_recipe spin "workload() { \"\$1\"; $1; }"
    mlcc-retrain collect --rounds 1 --pairs 1 --data "$top/trial" 2>"$top/err" || true
    if grep 'cannot profile.*\(Permission denied\|not permitted\)' "$top/err"; then
        skip 'perf_event_open is refused here'
    fi
}

(
    claim 'the bundled model is what the committed measurements train, byte for byte'
    needs_plain_build
    mlcc-retrain --data "$tests/../train/corpus/measurements" --output model 2>err
    not test -s err
    cmp model "$tests/../predict/model/bundled.model"
    test "$(wc -c "$tests"/../train/corpus/measurements/* | awk 'END { print $1 }')" -lt 20000000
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
    has report2 "[-O3's loop options]"
    not grep -e "-O3's" -e -fvect-cost-model report3
)
(
    claim 'a program can be left out of training, with those that share its code'
    mkdir data
    made_up true first:library second:library third >data/all.feedback
    mlcc-retrain --data data --exclude first --output model
    has model third:
    not grep -a -e first: -e second: model
    is "$(status_of mlcc-retrain --data data --exclude nothing --output model)" 2
    mkdir empty
    is "$(status_of mlcc-retrain --data empty --output model)" 1
    has "$top/err" 'enough trials'
)
(
    claim 'collect measures each function, resumes, and what it found can be trained on'
    recipe true
    is "$(mlcc-retrain collect --rounds 2 --pairs 1 --json | jq .records)" 3
    grep 'name=sum.*flags=-.*size=[1-9].*samples=[1-9].*base_samples=[1-9]' "$MLCC_DIR/feedback/inbox"
    grep 'options=-O3 .*cpu=.' "$MLCC_DIR/feedback/inbox"
    is "$(mlcc-retrain collect --rounds 10 --pairs 1 --json | jq .records)" 8
    mkdir data
    mlcc export data/all.feedback.gz
    is "$(mlcc-retrain --data data --output model --json | jq .records)" 11
    has model spin:sum
    has model 'gcc speed over O3'
)
(
    claim 'collect measures with Clang too'
    recipe true
    mlcc-retrain collect --objective balanced --compiler "$old_clang" --rounds 12 --pairs 1 --data data
    grep 'name=sum.*flags=-fno-vectorize.*samples=[1-9]' data/spin.feedback
    mlcc-retrain --data data --output model
    MLCC_MODEL=$PWD/model mlcc doctor >report
    has report "timed with $old_clang"
)
(
    claim 'collect goes on after the bundled rounds instead of repeating them'
    needs_plain_build
    recipe true
    cmake --install "$build" --prefix "$top/installed"
    PATH=$top/installed/bin:$PATH
    mlcc-retrain collect --rounds 2 --pairs 1 --data "$top/installed/share/mlcc/corpus/measurements"
    mlcc-retrain collect --rounds 1 --pairs 1
    is "$(grep -o 'round=[0-9]*' "$MLCC_DIR/feedback/inbox")" round=3
)
(
    claim 'a trial with the wrong output is recorded and never trained on'
    # Every build but the first gets a mark at its end.
    # shellcheck disable=SC2016 # for the recipe
    recipe 'tail -c 5 "$1" | grep -a trial || true'
    echo 'build() { link spin.c loops.c; [ ! -e built ] || printf trial >>spin; touch built; }' >>"$MLCC_RECIPES/spin.sh"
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
    has "$top/err" 'results must not vary'
    is "$(status_of mlcc-retrain collect gsn)" 2
    has "$top/err" 'there are: spin'
    is "$(status_of mlcc-retrain collect --budget soon)" 2
)
(
    claim 'collect and evolve skip a program that is set aside, unless it is named'
    spin_recipe spin ''
    spin_recipe aside ''
    printf '# A comment.\n\naside\n' >"$MLCC_RECIPES/holdout"
    mlcc-retrain collect --objective size --data data
    is "$(ls data)" spin.feedback
    is "$(status_of mlcc-retrain evolve)" 2
    has "$top/err" 'another to hold out'
    mlcc-retrain collect aside --objective size --data data
    test -s data/aside.feedback
    echo spin >>"$MLCC_RECIPES/holdout"
    is "$(status_of mlcc-retrain collect --objective size --budget 1m --data none)" 0
    not test -e none/spin.feedback
)
(
    claim 'what a thorough build found for size is what a standard one gets after a retraining, which then settles'
    mkdir data
    for program in cjson gsm yaml; do cp "$build/share/mlcc/corpus/measurements/$program.feedback.gz" data; done
    mlcc-retrain --data data --output start.model
    cp "$tests"/plugins/nests/driver.c "$tests"/plugins/nests/nests.h .
    size_with() {
        MLCC_MODEL=$1 MLCC_EFFORT=$2 mlcc -Os -c driver.c
        text_size driver.o
    }
    before=$(MLCC_DIR=$top/other size_with "$PWD/start.model" standard)
    best=$(size_with "$PWD/start.model" thorough)
    test "$best" -lt "$before"
    mlcc-retrain --data data --start start.model --json | jq -r .reason | grep 'your builds for size'
    mlcc -Os -c driver.c
    test $((2 * $(text_size driver.o))) -lt $((before + best))
    is "$(mlcc-retrain --data data --start start.model --json | jq .promoted)" false
)
(
    claim 'the bundled programs that are set aside exist, and have no measurements'
    corpus=$build/share/mlcc/corpus
    sh "$corpus/corpus.sh" list >all
    sh "$corpus/corpus.sh" holdout >aside
    has aside lz4
    while read -r name; do
        grep -x "$name" all
        not test -e "$corpus/measurements/$name.feedback.gz"
    done <aside
)
(
    claim 'a kernel in C or C++ builds, and its result depends on its input alone'
    corpus() { CC=cc CXX=c++ CFLAGS=-O2 sh "$build/share/mlcc/corpus/corpus.sh" "$@"; }
    is "$(corpus list)" "$(corpus packages && corpus kernels)"
    for name in kernel-matmul-ijk kernel-kmeans; do
        corpus setup $name "$PWD" "$PWD/tree"
        corpus build $name "$PWD/tree"
        corpus input $name "$PWD"
        corpus other-input $name "$PWD"
        program=$PWD/tree/$(corpus executable $name)
        corpus run $name "$PWD" "$program" >first
        corpus run $name "$PWD" "$program" | cmp first -
        corpus other-run $name "$PWD" "$program" >other
        not cmp first other
    done
)
(
    claim 'a damaged record is named, and the rest is trained on'
    mkdir data
    made_up true a b | sed 's/id=a-2\t/id=a-3\t/' >data/all.feedback
    is "$(mlcc-retrain --data data --output model --json 2>err | jq .records)" 81
    has err 'all.feedback: record 4: its checksum is wrong'
)
finish
