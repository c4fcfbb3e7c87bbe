# shellcheck shell=sh disable=SC2034
# The whole build's CPU time at each effort against plain -O3, with a model that has not seen the
# program.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/sides.sh"

folds=8

choose_side() {
    case $1 in
    plain) export CC=gcc CFLAGS=-O3 ;;
    quick) export MLCC_EFFORT=quick ;;
    esac
}

measure() (
    program=$1
    prepare "$program"
    for side in plain quick warm; do as_side $side configure; done
    race plain quick warm
    first=$(objects_checksum "$work/$program/warm")
    printf '%s %s ' "$(cost quick)" "$(cost warm)"
    race plain warm
    [ "$(objects_checksum "$work/$program/warm")" = "$first" ] || die "$program: warm objects differ"
    cost warm
)

for name in $(programs); do
    row "$name" measure "$name"
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program 'quick, cold' 'standard, cold' 'standard, warm'
