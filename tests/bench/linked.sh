# shellcheck shell=sh disable=SC2154
# Shared by the benchmarks of the decisions for links. Follows variants.sh.

# The twenty programs that the figures for links are about.
linked_programs() {
    echo "${BENCH_PROGRAMS:-bzip2 cjson clzip cmark fairymax gsm jansson jimtcl libsvm lua lz4 minisat2 picosat potrace
        pugixml qhull tcc tinyxml2 yaml zlib}"
}

# in_turn PROGRAM NAME...: a line for each build, with its speed-up over the first and its peak memory. A name
# that ends in + is that build with a preloaded mimalloc. Two runs at once would flatter a gain in memory.
in_turn() (
    program=$1
    shift
    for name; do
        preload=
        [ "$name" = "${name%+}" ] || preload="LD_PRELOAD=$(gcc -print-file-name=libmimalloc.so) "
        set -- "$@" "$preload$(any_copy "$program" "${name%+}" run)"
        shift
    done
    "$MLCC_BUILD/bench/in_turn" "${BENCH_ROUNDS:-15}" "$@"
)

# A fall-back would show only as a smaller gain.
check_no_fallback() {
    [ "$(mlcc stats --json | jq .fallbacks)" = 0 ] || die "$1 fell back: $(mlcc stats --json | jq -c .fallback_reasons)"
}

# What the latest link of the program in $tree got, in one word.
link_flags() {
    mlcc explain --json "$tree/$(corpus executable "$1")" |
        jq -r '[.flags[] | sub("-f(allocator=)?"; "")] | if length > 0 then join(",") else "none" end'
}
