# shellcheck shell=sh disable=SC2034
# The compile-time objective against plain -O2, with a model that has not seen the program.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/sides.sh"

folds=8

choose_side() {
    export MLCC_OBJECTIVE=compile-time
    [ "$1" != plain ] || export CC=gcc
}

measure() (
    program=$1
    prepare "$program"
    for side in plain warm; do as_side $side configure; done
    as_side warm timed_build
    race plain warm
    mkdir -p "$work/$program/o2" "$work/$program/ct"
    cp "$(built plain)" "$work/$program/o2"
    cp "$(built warm)" "$work/$program/ct"
    result=$(speed_and_size "$program" ct)
    echo "$(cost warm) $result"
)

for name in $(programs); do
    row "$name" measure "$name"
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program 'warm time' speed size
