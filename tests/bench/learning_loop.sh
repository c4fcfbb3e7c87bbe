# shellcheck shell=sh disable=SC2034
# On a program left out of training: tune, delete the plan, retrain, and build afresh with no plan.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

folds=8

measure() (
    prepare "$1"
    variant "$1" o2 gcc -O2
    tuned "$1" tu --no-pgo --budget "${TUNE_BUDGET:-2m}"
    start=$MLCC_MODEL
    unset MLCC_MODEL
    export MLCC_DIR="$work/$1/tu/store"
    # shellcheck disable=SC2046 # a list of options
    quietly mlcc-retrain $(left_out_with "$1") --start "$start"
    variant "$1" re mlcc -O2
    by_plan=$(timed "$1" tu)
    by_model=$(timed "$1" re)
    echo "$(echo "$by_plan" | with_margin) $(echo "$by_model" | with_margin)" \
        "$(size_of "$1" tu) $(size_of "$1" re)"
)

for program in ${BENCH_PROGRAMS:-gsm stb yaml}; do
    row "$program" measure "$program"
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program 'tuned speed' 'retrained speed' 'tuned size' 'retrained size'
