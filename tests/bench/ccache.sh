# shellcheck shell=sh
# What mlcc adds to a hit in the real ccache, for a source with decisions.
. "$(dirname "$0")/lib.sh"

export CCACHE_DIR="$work/ccache"

# measure SOURCE
measure() (
    cd "$work/lua/src"
    ccache gcc -O2 -c "$1"
    mlcc ccache gcc -O2 -c "$1"
    ccache --zero-stats >/dev/null
    "$MLCC_BUILD/bench/latency" 500 "$prefix/bin/mlcc" "$(command -v ccache)" gcc -O2 -c "$1"
    ccache --print-stats | grep -qx 'direct_cache_hit.1000' || die 'they were not all hits'
)

rm -rf "$MLCC_DIR" "$CCACHE_DIR"
quietly corpus unpack lua "$BENCH_WORK" "$work/lua"
echo '*:* = -funroll-loops' >"$work/lua/mlcc.plan"
unset MLCC_PLAN
sleep 3 # a file younger than that is hashed on every hit
for source in lzio.c lstrlib.c lvm.c; do
    row $source measure $source
done >"$work/table.$$"
table Source 'median ms' '90th percentile ms' <"$work/table.$$"
