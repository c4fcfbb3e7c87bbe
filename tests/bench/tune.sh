# shellcheck shell=sh disable=SC2034
# `mlcc tune --lto` on each reference program, beside hand-made PGO with LTO. Every figure is timed afresh,
# on a new build from the plan. TUNE_BUDGET is each tune's, in seconds, and TUNE_OPTIONS replaces --lto.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

folds=8 blocks=5
budget=${TUNE_BUDGET:-300} options=${TUNE_OPTIONS:---lto}

# tuning PROGRAM: speed and size over -O2, speed over PGO with LTO, both speeds on the second input, the claim,
# seconds taken and builds.
tuning() (
    prepare "$1"
    variant "$1" o2 gcc -O2
    profiled "$1" pg 'gcc -flto=auto'
    # shellcheck disable=SC2086 # a list of options
    tuned "$1" tl $options --budget "${budget}s"
    report=$work/$1/tl/tune.json
    first=$(speed_and_size "$1" tl)
    second=$(timed "$1" tl other-run)
    baseline=pg
    first_over=$(timed "$1" tl)
    second_over=$(timed "$1" tl other-run)
    claim=$(jq -r 'if .plan then "\(.speedup) \(.low) \(.high)" else "1 1 1" end' "$report")
    printf '%s ' "$first"
    for figure in "$first_over" "$second" "$second_over" "$claim"; do
        printf '%s ' "$(echo "$figure" | with_margin)"
    done
    jq -r '"\(.seconds | round) \(.builds)"' "$report"
)

rows=$rows/$(echo "$options $budget" | tr -c 'a-z0-9\n' _)
mkdir -p "$rows"
for program in $(programs); do
    row "$program" tuning "$program"
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program 'over -O2' size 'over PGO+LTO' 'second input, over -O2' \
    'over PGO+LTO' claimed seconds builds
