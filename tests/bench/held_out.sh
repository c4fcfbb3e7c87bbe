# shellcheck shell=sh
# Speed and code size of each reference program against -O2, built with a model trained without it.
. "$(dirname "$0")/lib.sh"

# variant PROGRAM NAME CC CFLAGS: builds it at one path, and keeps the executable.
variant() {
    export CC="$3" CFLAGS="$4"
    tree=$work/$1/tree
    quietly corpus setup "$1" "$BENCH_WORK" "$tree"
    quietly corpus build "$1" "$tree"
    mkdir -p "$work/$1/$2"
    cp "$tree/$(corpus executable "$1")" "$work/$1/$2/"
}

executable() {
    echo "$work/$1/$2/$(basename "$(corpus executable "$1")")"
}

workload() {
    echo "sh '$prefix/share/mlcc/corpus/corpus.sh' run $1 '$BENCH_WORK' '$(executable "$1" "$2")'"
}

# Prints the variant's speed-up with the half-width of its interval, and its size.
against_o2() {
    mlcc compare --json --blocks 6 "$(workload "$1" o2)" "$(workload "$1" "$2")" >"$work/$1/$2.json"
    [ "$(jq .same_output "$work/$1/$2.json")" = true ] || die "$1 prints something else as $2"
    jq -r '"\(.speedup) \((.high - .low) / 2)"' "$work/$1/$2.json" | awk '{ printf "%.3f_±%.3f ", $1, $2 }'
    ratio "$(text_size "$(executable "$1" "$2")")" "$(text_size "$(executable "$1" o2)")"
}

measure() (
    mkdir -p "$work/$1"
    export MLCC_MODEL="$work/$1/model"
    quietly mlcc-retrain --exclude "$1" --output "$MLCC_MODEL"
    quietly corpus input "$1" "$BENCH_WORK"
    variant "$1" o2 gcc -O2
    variant "$1" o3 gcc -O3
    MLCC_EFFORT=standard variant "$1" ms mlcc -O2
    MLCC_EFFORT=quick variant "$1" mq mlcc -O2
    o3=$(against_o2 "$1" o3)
    standard=$(against_o2 "$1" ms)
    quick=$(against_o2 "$1" mq)
    echo "$o3 $standard $quick"
)

for program in $(programs); do
    row "$program" measure "$program"
done >"$work/table.$$"
with_means <"$work/table.$$" |
    table Program '-O3 speed' size 'standard speed' size 'quick speed' size
