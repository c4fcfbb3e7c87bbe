# shellcheck shell=sh
# Random floating-point programs, plain against mlcc, bit for bit. A program that comes out differently
# is kept with its plan, under BENCH_WORK.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/../random.sh"
. "$(dirname "$0")/../plugins/floating_point/compare.sh"

float_program=$MLCC_BUILD/helpers/float_program
batch=100

# measure COMPILER FIRST_SEED
measure() (
    export MLCC_DIR="$work/$1-$2/store" MLCC_LOG="$work/$1-$2.log"
    rm -rf "$work/$1-$2"
    mkdir "$work/$1-$2"
    cd "$work/$1-$2"
    "$1" -c "$benchmarks/../plugins/floating_point/driver.c"
    changed=0 wrong=0
    for seed in $(seq $(($2 + 1)) $(($2 + batch))); do
        outcome=$(float_differ "$seed" "$1")
        if [ "$outcome" != same ]; then
            wrong=$((wrong + 1))
            mkdir -p "$work/wrong/$1-$seed"
            find . -maxdepth 1 \( -name '*.c' -o -name '*.out' -o -name mlcc.plan \) -exec cp {} "$work/wrong/$1-$seed" \;
            echo "$(float_route "$seed") $(float_options "$seed" "$1")" >"$work/wrong/$1-$seed/options"
        fi
        cmp -s plain decided || changed=$((changed + 1))
    done
    echo "$batch $changed $(mlcc stats --json | jq -r '"\(.functions_changed) \(.fallbacks)"') $wrong"
)

in_batches '1 10' '11 15' '16 20' >"$work/table.$$"
table Compiler 'programs compared' 'with other code' 'decisions applied' fall-backs 'other results' <"$work/table.$$"
