# shellcheck shell=sh
# The wrapper's own time and memory.
. "$(dirname "$0")/lib.sh"

stand_in=$MLCC_BUILD/bench/gcc

extra_milliseconds() {
    STAND_IN_IDLE=1 "$MLCC_BUILD/bench/latency" 2000 "$prefix/bin/mlcc" "$stand_in" "$@"
}

passed_through() {
    extra_milliseconds -O2 -o lua lua.o lvm.o -lm
}

# Lua's interpreter loop: a large source with some 80 headers.
unit_hit() (
    rm -rf "$MLCC_DIR"
    quietly corpus unpack lua "$BENCH_WORK" "$work/lua"
    cd "$work/lua/src"
    echo 'lvm.c:* = -funroll-loops' >mlcc.plan
    unset MLCC_PLAN
    sleep 3 # a file younger than that is hashed on every hit
    mlcc "$stand_in" -O2 -c lvm.c
    extra_milliseconds -O2 -c lvm.c
    [ "$(mlcc stats --json | jq '.unit_hits == 2000 and .units_changed == 2001')" = true ] ||
        die 'the compiles were not unit hits with decisions'
)

# The kernel's high-water mark of the wrapper alone, read until it exits.
peak_megabytes() (
    quietly env MLCC_RECIPES="$(cd "$(dirname "$0")" && pwd)/recipes" \
        sh "$prefix/share/mlcc/corpus/corpus.sh" setup sqlite "$BENCH_WORK" "$work/sqlite"
    cd "$work/sqlite"
    rm -rf "$MLCC_DIR"
    mlcc -O2 -c sqlite3.c &
    peak=0
    while now=$(awk '$1 == "VmHWM:" { print $2 }' "/proc/$!/status" 2>/dev/null) && [ -n "$now" ]; do
        peak=$now
        sleep 0.005
    done
    wait $!
    [ "$(mlcc stats --json | jq '.function_misses > 1000 and .compiles == 1')" = true ] ||
        die 'the amalgamation was not analysed'
    echo $((peak / 1024))
)

{
    row passed_through passed_through
    row unit_hit unit_hit
} >"$work/table.$$"
table Call 'median ms' '90th percentile ms' <"$work/table.$$"
echo
row sqlite3.c peak_megabytes >"$work/table.$$"
table Source 'peak MB' <"$work/table.$$"
