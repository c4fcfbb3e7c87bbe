# shellcheck shell=sh disable=SC2034
# What is left of a profile's gain when it is made from samples, and when it is ejected to a stock compiler in another
# checkout. All are built first; BENCH_ONLY_BUILD stops there.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/plans.sh"
. "$(dirname "$0")/linked.sh"

folds=8

# Samples an ordinary build for about ten seconds.
sampled() {
    rebuilt_with "$1" g gcc -g
    perf record -q -N -e cpu-clock:u -o "$work/$1/perf.data" -- sh -c "end=\$((\$(date +%s) + 10))
        while [ \$(date +%s) -lt \$end ]; do $(workload "$1" "$(executable "$1" g)") >/dev/null; done"
    fresh_tree mlcc
    (cd "$tree" && quietly mlcc profile --from "$work/$1/perf.data" \
        --build "sh '$prefix/share/mlcc/corpus/corpus.sh' build $1 '$tree'")
    build_as "$1" ms
}

build_all() (
    export MLCC_DIR="$work/$1/store"
    rm -rf "$MLCC_DIR"
    prepare "$1"
    configure_once "$1" gcc
    rebuilt_with "$1" o2 gcc ''
    rebuilt_with "$1" m0 mlcc ''
    by_hand=$(cpu_seconds by_hand "$1" pg -flto=auto)
    fresh_tree mlcc
    profile_tree "$1"
    build_as "$1" mp
    sampled "$1"
    fresh_tree mlcc
    by_mlcc=$(cpu_seconds profile_tree "$1" --lto)
    build_as "$1" ml
    (cd "$tree" && quietly mlcc eject "$work/$1/ejected")
    check_no_fallback "$1"
    tree=$work/$1/other-checkout
    CC="gcc @$work/$1/ejected/flags" CXX="g++ @$work/$1/ejected/flags"
    quietly corpus setup "$1" "$BENCH_WORK" "$tree"
    build_as "$1" ej
    ratio "$by_mlcc" "$by_hand"
)

measure() {
    in_turn "$1" o2 m0 mp ms pg ml ej | awk 'NR > 1 { printf "%s ", $1 }'
    cat "$rows/$1-built"
}

# shellcheck disable=SC2046 # a list of names
built_then_measured $(programs) >"$work/table.$$"
with_means <"$work/table.$$" |
    table 'Over -O2' 'no profile' counters samples 'PGO+LTO by hand' 'mlcc profile --lto' ejected 'its time over by hand'
