# shellcheck shell=sh disable=SC2034
# Each libFuzzer target for FUZZ_SECONDS. Inputs are kept under BENCH_WORK, so a later run goes further.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/../fuzz/seeds.sh"

build=$MLCC_BUILD seed_learners='lasso boosted clusters probabilistic'

measure() (
    [ -x "$build/sanitized/fuzz/$1" ] || die "there are no fuzzers; run './bootstrap test' first"
    rm -rf "$work/$1/run" "$MLCC_DIR"
    mkdir -p "$work/$1/inputs"
    cp -R "$benchmarks/../fixtures" "$work/$1/run"
    cd "$work/$1/run"
    quietly "seed_$1" "$work/$1/inputs"
    "$build/sanitized/fuzz/$1" -max_total_time="${FUZZ_SECONDS:-60}" -timeout=60 "$work/$1/inputs" 2>log ||
        die "the $1 fuzzer has a finding; see $PWD"
    sed -n 's/^#\([0-9]*\)[[:space:]]*DONE *cov: \([0-9]*\).*/\1 \2/p' log
)

for target in ${BENCH_PROGRAMS:-command response settings plan model bundle report}; do
    row "$target" measure "$target"
done >"$work/table.$$"
table Target 'runs without a finding' 'edges covered' <"$work/table.$$"
