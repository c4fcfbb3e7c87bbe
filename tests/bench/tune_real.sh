# shellcheck shell=sh
# One `mlcc tune` command each on leveldb's db_bench, on memcached under load and on a program that uses Google
# Benchmark. Each tree is configured and built with the plain compiler first. `mlcc compare` then measures afresh.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/packaged.sh"

# with_submodules PACKAGE OPTIONS...: Debian's tarballs leave out what Google's projects keep in third_party.
with_submodules() {
    package=$1
    shift
    for part in benchmark googletest; do unpack_package $part; done
    unpack_package "$package"
    mkdir -p third_party
    for part in benchmark googletest; do
        rm -rf "third_party/$part"
        cp -R "$work/$part/tree" "third_party/$part"
    done
    quietly cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release -DBENCHMARK_ENABLE_WERROR=OFF "$@"
}

# tune_with PROGRAM BUILD OPTIONS...: keeps the plain PROGRAM as $tree.plain.
tune_with() {
    quietly sh -c "$2"
    cp "$1" "$tree.plain"
    build=$2
    shift 2
    mlcc tune --json --lto --build "$build" "$@" >"$tree.json" 2>"$tree.log" || die "see $tree.log"
}

# confirm OPTIONS...: prints the fresh figure, and what the tune reported.
confirm() {
    mlcc compare --json --blocks 10 "$@" >"$tree.fresh"
    jq -r '"\(.speedup) \(.low) \(.high)"' "$tree.fresh" "$tree.json" |
        awk '{ printf "%.3f_±%.3f ", $1, ($3 - $2) / 2 }'
    jq -r '"\(.cause // "a plan" | gsub(" "; "_")) \(.own_share * 100 | round)% \(.seconds | round) \(.builds)"' "$tree.json"
}

leveldb() (
    with_submodules leveldb
    run='--benchmarks=fillseq,fillrandom,readrandom,readseq --num=100000 --db=build/db'
    metric='([0-9.]+) micros/op'
    tune_with build/db_bench 'ninja -C build db_bench' --run "build/db_bench $run" --metric "$metric" --lower
    confirm --metric "$metric" --lower "'$tree.plain' $run" "build/db_bench $run"
)

memcached() (
    set_up_memcached
    tune_with memcached 'make memcached' --serve "./memcached $server" --run "$load"
    confirm --load "$load" "'$tree.plain' $server" "./memcached $server"
)

snappy() (
    with_submodules snappy
    run="--benchmark_filter='BM_(UFlat|ZFlat)/[056]\$' --benchmark_min_time=0.05"
    tune_with build/snappy_benchmark 'ninja -C build snappy_benchmark' --run "build/snappy_benchmark $run"
    confirm "'$tree.plain' $run" "build/snappy_benchmark $run"
)

for program in ${BENCH_PROGRAMS:-leveldb memcached snappy}; do
    row "$program" "$program"
done >"$work/table.$$"
table Program 'measured afresh' claimed outcome 'time in its own code' seconds builds <"$work/table.$$"
