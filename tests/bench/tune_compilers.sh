# shellcheck shell=sh
# `mlcc tune` with Clang, and on C++, beside each compiler's own PGO. Neither side has LTO. Every figure
# is timed afresh, against that compiler's -O2. TUNE_BUDGET is each tune's, in seconds.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"

# measure PROGRAM COMPILER
measure() (
    work=$work/$2
    prepare "$1"
    variant "$1" o2 "$2" -O2
    profiled "$1" pg "$2"
    export MLCC_COMPILER="$2"
    tuned "$1" tu --budget "${TUNE_BUDGET:-180}s"
    pgo=$(speed_and_size "$1" pg)
    tune=$(speed_and_size "$1" tu)
    cp "$(executable "$1" pg)" "$(executable "$1" o2)"
    lead=$(timed "$1" tu)
    echo "$pgo $tune $(echo "$lead" | with_margin)" \
        "$(jq '[.functions[] | select(.passes != [])] | length' "$work/$1/tu/tune.json")"
)

for case in ${BENCH_CASES:-gsm:clang-14 stb:clang-19 yaml:clang-14 minisat2:gcc minisat2:clang-19 \
    tinyxml2:gcc tinyxml2:clang-14}; do
    row "${case%:*},_${case#*:}" measure "${case%:*}" "${case#*:}"
done >"$work/table.$$"
table Program 'PGO speed' size 'tuned speed' size 'tuned over PGO' 'functions with an order' <"$work/table.$$"
