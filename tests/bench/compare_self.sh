# shellcheck shell=sh
# How often `mlcc compare` finds a difference between a program and itself. A true 95% interval
# would, one time in twenty.
. "$(dirname "$0")/lib.sh"

trials=40
cc -O2 -o "$work/demo" "$(dirname "$0")"/../../examples/demo/*.c

toy="'$MLCC_BUILD/bench/toy_server'"
port=$((20000 + $$ % 10000))

# false_alarms [COMMAND OPTIONS...]
false_alarms() {
    [ $# -gt 0 ] || set -- "'$work/demo'"
    for _ in $(seq $trials); do
        mlcc compare --json "$@" "$1"
    done | jq -rs '"\(length) \(map(select(.low > 1 or .high < 1)) | length)"'
}

beside_busy_core() (
    core=$(taskset -cp $$ | sed 's/.*: //; s/[^0-9].*//')
    timeout 900 taskset -c "$core" sh -c "while :; do '$work/demo'; done" >/dev/null &
    trap 'kill $!' EXIT
    false_alarms
)

{
    row time false_alarms
    row time,_beside_a_busy_core beside_busy_core
    row a_metric false_alarms "$toy" --metric '([0-9.]+) per second' --higher
    row a_server false_alarms "$toy $port" --load "$toy $port 1000"
} >"$work/table.$$"
table 'Compared by' trials 'differences reported' <"$work/table.$$"
