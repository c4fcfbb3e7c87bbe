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

in_batches '1 10' '11 15' '16 20' >"$work/table.$$"
table Compiler 'nests compared' jammed fall-backs 'sources with another result' <"$work/table.$$"
