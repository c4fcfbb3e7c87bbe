# shellcheck shell=sh disable=SC2034
# What each effort gains and costs against plain -O2, with a model that has not seen the program.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/sides.sh"

folds=8 blocks=4

choose_side() {
    case $1 in
    plain) export CC=gcc ;;
    quick | thorough) export MLCC_EFFORT="$1" ;;
    esac
}

# keep SIDE NAME
keep() {
    mkdir -p "$work/$program/$2"
    cp "$(built "$1")" "$work/$program/$2"
}

measure() (
    program=$1
    prepare "$program"
    for side in plain quick warm thorough; do as_side $side configure; done
    race plain quick warm thorough
    first=$(objects_checksum "$work/$program/warm")
    keep plain o2 && keep quick mq && keep warm ms && keep thorough mt
    for pair in quick:mq warm:ms thorough:mt; do
        gain=$(speed_and_size "$program" "${pair#*:}")
        printf '%s ' "$gain" "$(cost "${pair%:*}")"
    done
    race plain warm
    [ "$(objects_checksum "$work/$program/warm")" = "$first" ] || die "$program: warm objects differ"
    cost warm
)

for name in $(programs); do
    row "$name" measure "$name"
done >"$work/table.$$"
with_means <"$work/table.$$" |
    table Program 'quick speed' size time 'standard speed' size time 'thorough speed' size time 'warm time'
