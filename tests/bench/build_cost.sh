# shellcheck shell=sh
# CPU time of a whole build against plain -O2. The plain build and the three through mlcc run at
# once on one core, each in a tree of its own, so that all meet the same noise.
. "$(dirname "$0")/lib.sh"

core=$(taskset -cp $$ | sed 's/.*[^0-9]//')

# as_side SIDE COMMAND...
as_side() (
    tree=$work/$program/$1
    export CC=mlcc CFLAGS=-O2 MLCC_DIR="$tree.store" MLCC_EFFORT=standard
    case $1 in
    plain) CC=gcc ;;
    quick) MLCC_EFFORT=quick ;;
    esac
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

seconds() {
    awk '{ print $1 + $2 }' "$work/$program/$1.time"
}

measure() {
    program=$1
    for side in plain warm quick cold; do as_side $side configure; done
    as_side warm timed_build
    first=$(objects_checksum "$work/$program/warm")
    : >"$work/$program/ratios"
    for _ in 1 2 3; do
        jobs=
        for side in plain warm quick cold; do as_side $side reset; done
        for side in plain warm quick cold; do
            as_side $side timed_build &
            jobs="$jobs $!"
        done
        for job in $jobs; do wait "$job"; done
        for side in warm quick cold; do
            echo "$side $(ratio "$(seconds $side)" "$(seconds plain)")"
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
