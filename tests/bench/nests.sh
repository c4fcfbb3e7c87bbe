# shellcheck shell=sh
# Random loop nests, plain against mlcc, bit for bit. GCC compiles them with -fchecking. A source whose nests
# come out differently is kept with its plan, under BENCH_WORK.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/../random.sh"
. "$(dirname "$0")/../plugins/nests/compare.sh"

nest_program=$MLCC_BUILD/helpers/nest_program
sources=20 nests=50

# measure COMPILER FIRST_SEED
measure() (
    export MLCC_DIR="$work/$1-$2/store"
    rm -rf "$work/$1-$2"
    cp -R "$benchmarks/../plugins/nests" "$work/$1-$2"
    cd "$work/$1-$2"
    gcc -O2 -c driver.c
    for seed in $(seq $(($2 + 1)) $(($2 + sources))); do
        outcome=$(nests_differ "$seed" $nests "$1")
        [ "${outcome% *}" = same ] || { mkdir -p "$work/wrong/$1-$seed" && cp nests.c mlcc.plan differences "$work/wrong/$1-$seed"; }
        echo "$outcome"
    done >outcomes
    awk -v nests=$nests -v fell="$(mlcc stats --json | jq .fallbacks)" \
        '{ jammed += $2; wrong += $1 != "same" } END { print NR * nests, jammed, fell, wrong }' outcomes
)

for compiler in ${BENCH_COMPILERS:-gcc clang-14 clang-19}; do
    case $compiler in
    gcc) batches=$(seq 1 10) ;;
    clang-14) batches=$(seq 11 15) ;;
    *) batches=$(seq 16 20) ;;
    esac
    for number in ${BENCH_BATCHES:-$batches}; do
        row "$compiler-$number" measure "$compiler" "${number}000"
    done >"$work/batches.$$"
    summed "$compiler" <"$work/batches.$$"
done >"$work/table.$$"
table Compiler 'nests compared' jammed fall-backs 'sources with another result' <"$work/table.$$"
