# shellcheck shell=sh
# What a hit costs in a cache of a thousand functions and of a million, and what 1,000 kills do.
. "$(dirname "$0")/lib.sh"

export MLCC_CACHE_SIZE=4G
stand_in=$MLCC_BUILD/bench/gcc

median() {
    sort -n "$1" | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# hits RUNS COMMAND: the wrapper's own CPU time, in the two caches by turns.
hits() (
    cd "$work/lua/src"
    rm -f "$work"/times-*
    for run in $(seq "$1"); do
        for size in 1000 1000000; do
            MLCC_DIR=$work/$size "$2" "$run" >>"$work/times-$size"
        done
    done
    small=$(median "$work/times-1000") large=$(median "$work/times-1000000")
    echo "$small $large $(ratio "$large" "$small")"
)

unit_hit() {
    STAND_IN_IDLE=1 "$MLCC_BUILD/bench/own_cost" mlcc "$stand_in" -O2 -c lapi.c
}

function_hits() {
    { cat lapi.c && echo "/* $1 */"; } >edited.c
    MLCC_EFFORT=quick "$MLCC_BUILD/bench/own_cost" mlcc "$stand_in" -O2 -c edited.c
}

fill() (
    quietly corpus unpack lua "$BENCH_WORK" "$work/lua"
    cd "$work/lua/src"
    sleep 3 # a file younger than that is hashed on every hit
    for size in 1000 1000000; do
        export MLCC_DIR="$work/$size"
        rm -rf "$MLCC_DIR"
        "$MLCC_BUILD/bench/fill_cache" $size
        mlcc "$stand_in" -O2 -c lapi.c
        function_hits 0 >/dev/null
        [ ! -d "$MLCC_DIR/decisions-v1.older" ] || die 'the cache has evicted'
        mlcc stats --zero >/dev/null
    done
)

# Two builds at once, in a cache so small that it evicts all the time.
kills() (
    export MLCC_CACHE_SIZE=1M MLCC_EFFORT=quick
    rm -rf "$work/kills" "$MLCC_DIR"
    mkdir "$work/kills"
    cd "$work/kills"
    seq -f 'static inline int f%g(int x) { return x + 1; }' 100 >many.c
    mlcc -O2 -c many.c -o want.o
    for side in a b; do
        "$MLCC_BUILD/helpers/killer" 500 "${KILL_MICROSECONDS:-150000}" \
            sh -c "exec mlcc -O2 -DROUND=$side\$ROUND -c many.c -o $side.o" >$side.finished &
        set -- "$@" $!
    done
    for killer; do wait "$killer" || die 'a compile failed'; done
    mlcc doctor >/dev/null || quietly mlcc doctor
    mlcc export all >/dev/null
    lost=0
    for side in a b; do
        while read -r round; do
            grep -q -e "-DROUND=$side$round	" all || lost=$((lost + 1))
        done <$side.finished
    done
    mlcc -O2 -c many.c
    cmp want.o many.o
    echo "$(cat ./*.finished | wc -l) $lost $(mlcc stats --json | jq .fallbacks)"
)

[ -f "$rows/function_hits" ] || fill
{
    row unit_hit hits 1001 unit_hit
    row function_hits hits 101 function_hits
} >"$work/table.$$"
if [ -d "$work/1000000" ]; then
    [ "$(MLCC_DIR=$work/1000000 mlcc stats --json | jq .function_misses)" = 0 ] || die 'they were not hits'
    rm -r "$work/1000000"
fi
table Call 'ms at a thousand' 'ms at a million' ratio <"$work/table.$$"
echo
row 1000 kills >"$work/table.$$"
table Kills 'compiles that finished' 'their records lost' fall-backs <"$work/table.$$"
