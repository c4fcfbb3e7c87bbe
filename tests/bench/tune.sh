# shellcheck shell=sh
# `mlcc tune` on each reference program, beside -O3 and hand-made PGO with LTO. Every figure is timed
# afresh, on a new build from the plan. TUNE_BUDGET is each tune's, in seconds.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

budget=${TUNE_BUDGET:-300}

# The rivals: speed and size of each, and PGO's speed on the second input.
rivals() (
    prepare "$1"
    variant "$1" o2 gcc -O2
    variant "$1" o3 gcc -O3
    profiled "$1" pg 'gcc -flto=auto'
    o3=$(speed_and_size "$1" o3)
    pgo=$(speed_and_size "$1" pg)
    other=$(timed "$1" pg other-run)
    echo "$o3 $pgo $(echo "$other" | with_margin)"
)

# tuning PROGRAM NAME OPTIONS...: speed, size, speed on the second input, the claim, whether it held,
# seconds taken and builds.
tuning() (
    prepare "$1"
    tuned "$@" --budget "${budget}s"
    fresh=$(timed "$1" "$2")
    other=$(timed "$1" "$2" other-run)
    report=$work/$1/$2/tune.json
    claim=$(jq -r 'if .plan then "\(.speedup) \(.low) \(.high)" else "1 1 1" end' "$report")
    held=$(echo "$claim $fresh" |
        awk '{ print ($4 >= $2 && $4 <= $3) || ($4 - $1) ^ 2 <= 0.02 ^ 2 ? "yes" : "no" }')
    echo "$(echo "$fresh" | with_margin) $(size_of "$1" "$2") $(echo "$other" | with_margin)" \
        "$(echo "$claim" | with_margin) $held $(jq -r '"\(.seconds | round) \(.builds)"' "$report")"
)

for program in $(programs); do
    row "$program" rivals "$program" >&3
    row "$program-lto" tuning "$program" tl --lto >&4
    row "$program-flags" tuning "$program" tf --no-pgo >&5
    # The other strategies, where flags gain enough to tell them apart.
    case $program in gsm | stb | yaml) ;; *) continue ;; esac
    row "$program-random" tuning "$program" tr --no-pgo --strategy random >/dev/null
    row "$program-anneal" tuning "$program" ta --no-pgo --strategy anneal >/dev/null
    echo "$program $(cut -d ' ' -f 1 "$rows/$program-flags" "$rows/$program-random" \
        "$rows/$program-anneal" | xargs)" >&6
done 3>"$work/rivals.$$" 4>"$work/lto.$$" 5>"$work/flags.$$" 6>"$work/strategies.$$"

with_means <"$work/rivals.$$" |
    table Program '-O3 speed' size 'PGO+LTO speed' size 'second input'
for mode in lto:--lto flags:--no-pgo; do
    echo
    sed 's/-[a-z]* / /' "$work/${mode%:*}.$$" | with_means |
        table Program "${mode#*:} speed" size 'second input' claimed held seconds builds
done
if [ -s "$work/strategies.$$" ]; then
    echo
    with_means <"$work/strategies.$$" | table Program bayes random anneal
fi
