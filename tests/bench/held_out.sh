# shellcheck shell=sh disable=SC2034
# Speed and code size of corpus programs against -O3, built with a model trained without them. The
# holdout programs get tables of their own. BENCH_LEVEL is the level that mlcc is given.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

folds=8 blocks=4 baseline=o3 level=${BENCH_LEVEL:--O2}

measure() (
    prepare "$1"
    configure_once "$1" "$compiler"
    rebuilt_with "$1" o2 "$compiler" -O2
    rebuilt_with "$1" o3 "$compiler" -O3
    (export MLCC_OBJECTIVE=balanced && rebuilt_with "$1" mb mlcc "$level")
    rebuilt_with "$1" md mlcc "$level"
    plain=$(speed_and_size "$1" o2)
    balanced=$(speed_and_size "$1" mb)
    default=$(speed_and_size "$1" md)
    echo "$default $balanced $plain"
)

# group TITLE PROGRAM...
group() {
    title=$1
    shift
    [ $# -gt 0 ] || return 0
    for program; do
        row "$compiler$level-$program" measure "$program"
    done >"$work/table.$$"
    sed "s/^$compiler$level-//" "$work/table.$$" | with_means |
        table "$title, $compiler" 'mlcc speed' size 'balanced speed' size '-O2 speed' size
    echo
}

# chosen packages|kernels [-v]: those of the wanted programs that are in the holdout, or are not.
chosen() {
    corpus "$1" | grep -Fx "$(echo "$wanted" | tr ' ' '\n')" | grep -Fx ${2:+"$2"} "$(corpus holdout)" || :
}

for compiler in ${BENCH_COMPILERS:-gcc clang-14}; do
    wanted=${BENCH_PROGRAMS:-$(corpus list)}
    # shellcheck disable=SC2046 # lists of names
    {
        group Packages $(chosen packages -v)
        group 'Holdout packages' $(chosen packages)
        group Kernels $(chosen kernels -v)
        group 'Holdout kernels' $(chosen kernels)
    }
done
