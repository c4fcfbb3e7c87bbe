# shellcheck shell=sh disable=SC2034
# Speed and code size of every corpus program against -O2, built with a model trained without it.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

folds=8 blocks=4

measure() (
    export MLCC_COMPILER="$compiler"
    prepare "$1"
    variant "$1" o2 "$compiler" -O2
    variant "$1" o3 "$compiler" -O3
    variant "$1" ms mlcc -O2
    o3=$(speed_and_size "$1" o3)
    standard=$(speed_and_size "$1" ms)
    echo "$o3 $standard"
)

for compiler in ${BENCH_COMPILERS:-gcc clang-14}; do
    [ "$compiler" = gcc ] && names=${BENCH_PROGRAMS:-$(corpus list)} || names=$(programs)
    for program in $names; do
        row "$compiler-$program" measure "$program"
    done >"$work/table.$$"
    sed "s/^$compiler-//" "$work/table.$$" | with_means |
        table "With $compiler" '-O3 speed' size 'mlcc speed' size
    echo
done
