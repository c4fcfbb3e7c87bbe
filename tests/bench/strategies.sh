# shellcheck shell=sh
# The search strategies at equal budget, on the programs where flags matter. Each figure is timed
# afresh. STRATEGY_BUDGET is each tune's, in seconds.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

measure() (
    prepare "$1"
    variant "$1" o2 gcc -O2
    for strategy in bayes random anneal; do
        name=$(echo "$strategy" | cut -c 1-2)
        tuned "$1" "$name" --no-pgo --strategy "$strategy" --seed "$2" \
            --budget "${STRATEGY_BUDGET:-60}s"
        speed=$(timed "$1" "$name")
        figures="${figures:+$figures }$(echo "$speed" | with_margin)"
    done
    echo "$figures"
)

for program in ${BENCH_PROGRAMS:-gsm stb yaml}; do
    for seed in ${STRATEGY_SEEDS:-1 2}; do
        row "${program},_seed_$seed" measure "$program" "$seed"
    done
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program bayes random anneal
