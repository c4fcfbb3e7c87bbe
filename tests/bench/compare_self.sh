# shellcheck shell=sh
# How often `mlcc compare` finds a difference between a program and itself. A true 95% interval
# would, one time in twenty.
. "$(dirname "$0")/lib.sh"

trials=40
cc -O2 -o "$work/demo" "$(dirname "$0")"/../../examples/demo/*.c

false_alarms() {
    for _ in $(seq $trials); do
        mlcc compare --json "'$work/demo'" "'$work/demo'"
    done | jq -rs '"\(length) \(map(select(.low > 1 or .high < 1)) | length)"'
}

beside_busy_core() (
    core=$(taskset -cp $$ | sed 's/.*: //; s/[^0-9].*//')
    timeout 900 taskset -c "$core" sh -c "while :; do '$work/demo'; done" >/dev/null &
    trap 'kill $!' EXIT
    false_alarms
)

{
    row idle false_alarms
    row busy beside_busy_core
} >"$work/table.$$"
table 'Other core' trials 'differences reported' <"$work/table.$$"
