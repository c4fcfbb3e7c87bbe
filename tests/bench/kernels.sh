# shellcheck shell=sh disable=SC2034
# The numeric kernels by runs in turn, against each compiler's -O3: mlcc with a model that has not seen the kernel,
# mlcc's rules with no more than an estimate of hotness, and Clang 19 with Polly and AVX2. All are built first; BENCH_ONLY_BUILD stops there.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/linked.sh"

folds=8
polly='-O3 -mavx2 -ffp-contract=off -mllvm -polly -mllvm -polly-vectorizer=stripmine'

# same_output PROGRAM NAME OTHER
same_output() {
    [ "$(corpus run "$1" "$BENCH_WORK" "$(executable "$1" "$2")")" = "$(corpus run "$1" "$BENCH_WORK" "$(executable "$1" "$3")")" ] ||
        die "$1 prints something else as $2"
}

build_all() (
    export MLCC_DIR="$work/$1/store"
    rm -rf "$MLCC_DIR"
    prepare "$1"
    configure_once "$1" gcc
    rebuilt_with "$1" g3 gcc -O3
    rebuilt_with "$1" gm mlcc ''
    # shellcheck disable=SC2086 # a list of options
    [ -f "$MLCC_MODEL.hotness" ] || quietly mlcc-retrain $excluded --data "$work/data" --learner hotness --output "$MLCC_MODEL.hotness"
    (export MLCC_MODEL="$MLCC_MODEL.hotness" && rebuilt_with "$1" gr mlcc '')
    export MLCC_COMPILER=clang-19
    rebuilt_with "$1" c3 clang-19 -O3
    rebuilt_with "$1" cm mlcc ''
    rebuilt_with "$1" cp clang-19 "$polly"
    same_output "$1" gm g3
    same_output "$1" cm c3
    check_no_fallback "$1"
)

measure() {
    BENCH_ROUNDS=${BENCH_ROUNDS:-7} in_turn "$1" g3 gm gr cp c3 cm |
        awk '{ speed[NR] = $1 } END { printf "%s %s %s %.3f\n", speed[2], speed[3], speed[4], speed[6] / speed[5] }'
}

mkdir -p "$work/data"
find "$prefix/share/mlcc/corpus/measurements" -type f ! -name 'networks.*' -exec ln -sf {} "$work/data" ';'

# shellcheck disable=SC2046,SC2086 # a list of names
built_then_measured ${BENCH_PROGRAMS:-$(corpus kernels)} >"$work/table.$$"
for group in -Fvw -Fw; do
    grep "$group" "$(corpus holdout)" "$work/table.$$" | with_means |
        table "$([ $group = -Fw ] && echo Holdout || echo Kernels)" 'mlcc, GCC' 'rules alone' 'Polly over GCC' 'mlcc, Clang 19'
    echo
done
