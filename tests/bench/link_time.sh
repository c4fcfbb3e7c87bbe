# shellcheck shell=sh disable=SC2034
# The CPU time of a cold build with `allow = all` against -O3 -flto, beside that of GCC's own objects with both
# machine code and IR.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/sides.sh"

folds=8

choose_side() {
    case $1 in
    plain) export CC='gcc -flto=auto' CFLAGS=-O3 ;;
    fat) export CC='gcc -flto=auto -ffat-lto-objects' CFLAGS=-O3 ;;
    cold) export MLCC_ALLOW=all ;;
    esac
}

measure() (
    program=$1
    prepare "$program"
    for side in plain fat cold; do as_side $side configure; done
    race plain fat cold
    echo "$(cost cold) $(cost fat)"
)

for name in ${BENCH_PROGRAMS:-bzip2 cmark lua pugixml zlib}; do
    row "$name" measure "$name"
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program 'allow = all' '-ffat-lto-objects'
