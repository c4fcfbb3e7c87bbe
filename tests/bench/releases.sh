# shellcheck shell=sh disable=SC2034
# A profile that was made on Debian 12's release of a program, used on Debian 13's, beside a fresh one.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/plans.sh"

folds=8 blocks=6

measure() (
    [ "$1" != sqlite ] || export MLCC_RECIPES="$benchmarks/recipes"
    prepare "$1"
    configure_once "$1" gcc
    fresh_tree mlcc
    profile_tree "$1"
    keep_plan "$1"
    export MLCC_DEBIAN_RELEASE=trixie
    configure_once "$1" gcc
    rebuilt_with "$1" o2 gcc -O2
    fresh_tree mlcc
    build_as "$1" md
    fresh_tree mlcc
    cp -R "$work/$1"/plan/* "$tree"
    build_as "$1" ol
    share=$(covered)
    fresh_tree mlcc
    profile_tree "$1"
    build_as "$1" nw
    for name in nw ol md; do timed "$1" $name | with_margin && printf ' '; done
    echo "$share"
)

for program in ${BENCH_PROGRAMS:-lua jimtcl zlib sqlite}; do
    row "$program" measure "$program"
done >"$work/table.$$"
with_means <"$work/table.$$" | table 'Over -O2' 'fresh plan' 'old plan' 'no plan' covered
