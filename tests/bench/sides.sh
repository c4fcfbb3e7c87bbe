# shellcheck shell=sh disable=SC2154
# Builds of `program` that run at once on one core, each in a tree of its own, so that all meet the
# same noise. Follows lib.sh. The benchmark defines choose_side, which sets a side's variables.

core=$(taskset -cp $$ | sed 's/.*[^0-9]//')

# as_side SIDE COMMAND...
as_side() (
    tree=$work/$program/$1
    export CC=mlcc CFLAGS=-O2 MLCC_DIR="$tree.store" MLCC_EFFORT=standard
    choose_side "$1"
    CXX=$(cxx_of "$CC")
    export CXX CXXFLAGS="$CFLAGS"
    shift
    "$@"
)

configure() {
    rm -rf "$tree.store" "$tree.configured"
    quietly corpus setup "$program" "$BENCH_WORK" "$tree"
    cp -a "$tree" "$tree.configured"
}

timed_build() {
    /usr/bin/time -f '%U %S' -o "$tree.time" taskset -c "$core" \
        sh "$prefix/share/mlcc/corpus/corpus.sh" build "$program" "$tree" >"$tree.output" 2>&1 ||
        die "the build failed; see $tree.output"
}

# Back to the configured tree, with an empty cache unless this is the warm side.
reset() {
    rm -rf "$tree"
    cp -a "$tree.configured" "$tree"
    [ "${tree##*/}" = warm ] || rm -rf "$tree.store"
}

# race SIDE...
race() {
    jobs=
    for side; do as_side "$side" reset; done
    for side; do
        as_side "$side" timed_build &
        jobs="$jobs $!"
    done
    for job in $jobs; do wait "$job"; done
}

seconds() {
    awk '{ print $1 + $2 }' "$work/$program/$1.time"
}

# A side's CPU time over the plain one's.
cost() {
    ratio "$(seconds "$1")" "$(seconds plain)"
}

built() {
    echo "$work/$program/$1/$(corpus executable "$program")"
}
