# shellcheck shell=sh disable=SC2034
# The whole build's CPU time against plain -O3, with an empty cache and with a warm one. The model
# has not seen the program.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/sides.sh"

folds=8

choose_side() {
    [ "$1" != plain ] || export CC=gcc CFLAGS=-O3
}

measure() (
    program=$1
    prepare "$program"
    for side in plain warm; do as_side $side configure; done
    race plain warm
    first=$(objects_checksum "$work/$program/warm")
    printf '%s ' "$(cost warm)"
    race plain warm
    [ "$(objects_checksum "$work/$program/warm")" = "$first" ] || die "$program: warm objects differ"
    cost warm
)

for name in $(programs); do
    row "$name" measure "$name"
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program cold warm
