# shellcheck shell=sh
# Speed and code size of each reference program against -O2, built with a model trained without it.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

measure() (
    prepare "$1"
    variant "$1" o2 gcc -O2
    variant "$1" o3 gcc -O3
    MLCC_EFFORT=standard variant "$1" ms mlcc -O2
    MLCC_EFFORT=quick variant "$1" mq mlcc -O2
    o3=$(speed_and_size "$1" o3)
    standard=$(speed_and_size "$1" ms)
    quick=$(speed_and_size "$1" mq)
    echo "$o3 $standard $quick"
)

for program in $(programs); do
    row "$program" measure "$program"
done >"$work/table.$$"
with_means <"$work/table.$$" |
    table Program '-O3 speed' size 'standard speed' size 'quick speed' size
