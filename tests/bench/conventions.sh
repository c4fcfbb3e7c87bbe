# shellcheck shell=sh
# Random programs with exceptions, attributes, variable arguments and unusual frames, plain against mlcc:
# their results, and an unwinder's view from every instruction. A program that comes out differently is
# kept with its plan, under BENCH_WORK.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/../random.sh"
. "$(dirname "$0")/../plugins/conventions/compare.sh"

convention_program=$MLCC_BUILD/helpers/convention_program
batch=105

# measure COMPILER FIRST_SEED
measure() (
    export MLCC_DIR="$work/$1-$2/store" MLCC_LOG="$work/$1-$2.log"
    rm -rf "$work/$1-$2"
    cp -R "$benchmarks/../plugins/conventions" "$work/$1-$2"
    cd "$work/$1-$2"
    for seed in $(seq $(($2 + 1)) $(($2 + batch))); do
        outcome=$(convention_differ "$seed" "$1")
        case $outcome in
        same) cmp -s plain decided || echo changed ;;
        results | unwinding) mkdir -p "$work/wrong" && rm -rf "$work/wrong/$1-$seed" && cp -R . "$work/wrong/$1-$seed" ;;
        esac
        echo "$outcome"
    done >outcomes
    awk -v fell="$(mlcc stats --json | jq .fallbacks)" '{ n[$1]++ } END {
        print n["same"] + n["results"] + n["unwinding"], n["refused"] + 0, n["changed"] + 0, fell, n["results"] + 0, n["unwinding"] + 0 }' outcomes
)

in_batches '1 14' '21 23' '31 33' >"$work/table.$$"
table Compiler 'programs compared' 'refused by the plain compiler' 'with other code' fall-backs 'other results' \
    'worse unwinding' <"$work/table.$$"
