# shellcheck shell=sh
# CPU time of a whole build against plain -O2.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/sides.sh"

choose_side() {
    case $1 in
    plain) export CC=gcc ;;
    quick) export MLCC_EFFORT=quick ;;
    esac
}

measure() {
    program=$1
    for side in plain warm quick cold; do as_side $side configure; done
    as_side warm timed_build
    first=$(objects_checksum "$work/$program/warm")
    : >"$work/$program/ratios"
    for _ in 1 2 3; do
        race plain warm quick cold
        for side in warm quick cold; do
            echo "$side $(cost $side)"
        done >>"$work/$program/ratios"
    done
    [ "$(objects_checksum "$work/$program/warm")" = "$first" ] || die "$program: warm objects differ"
    for side in warm quick cold; do
        sed -n "s/^$side //p" "$work/$program/ratios" | sort -n | sed -n 2p
    done | xargs
}

for name in $(programs); do
    row "$name" measure "$name"
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program warm 'cold quick' 'cold standard'
