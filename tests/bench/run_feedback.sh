# shellcheck shell=sh disable=SC2034
# On a program left out of training: build, run it once under `mlcc run`, retrain, and build afresh.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

folds=8 blocks=4 baseline=o3

measure() (
    export MLCC_DIR="$work/$1/store"
    rm -rf "$MLCC_DIR"
    prepare "$1"
    configure_once "$1" gcc
    rebuilt_with "$1" o2 gcc -O2
    rebuilt_with "$1" o3 gcc -O3
    rebuilt_with "$1" md mlcc -O2
    (cd "$tree" && quietly mlcc run -- sh -c "$(workload "$1" "$tree/$(corpus executable "$1")")")
    start=$MLCC_MODEL
    unset MLCC_MODEL
    # shellcheck disable=SC2046 # a list of options
    quietly mlcc-retrain $(left_out_with "$1") --start "$start"
    rebuilt_with "$1" re mlcc -O2
    first=$(timed "$1" re)
    second=$(timed "$1" re other-run)
    echo "$(echo "$first" | with_margin) $(echo "$second" | with_margin)" \
        "$(size_of "$1" re o2) $(size_of "$1" md o2) $(size_of "$1" o3 o2)"
)

for program in $(programs); do
    row "$program" measure "$program"
done >"$work/table.$$"
with_means <"$work/table.$$" |
    table Program 'speed over -O3' 'second input' 'size over -O2' 'before the run' 'with -O3'
