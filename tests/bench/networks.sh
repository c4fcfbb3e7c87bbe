# shellcheck shell=sh disable=SC2034
# The evolved networks beside the stock heuristics and the papers' baselines, on programs that they
# neither evolved nor were judged on. Every function gets them, in a single compile with a cold cache.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/sides.sh"

blocks=3
evolved=$prefix/share/mlcc/corpus/measurements/networks.feedback.gz

# A model with nothing but the networks.
mkdir -p "$work/data"
cp "$evolved" "$work/data"
quietly mlcc-retrain --data "$work/data" --output "$work/model.$$"

# baseline POLICY: the best fixed order, or the annealed priority.
baseline() {
    gzip -dc "$evolved" | awk -F '\t' -v wanted="compiler=${compiler%-*}.*mode=$1.objective=$objective" '
        /^mlcc-feedback/ { inside = $0 ~ wanted }
        inside && $2 == "name=baseline" { print substr($3, 7) }'
}

choose_side() {
    export MLCC_COMPILER="$compiler" MLCC_EFFORT=quick MLCC_ORDER=stock MLCC_SCHEDULE=stock CFLAGS="$level"
    flags_model=$MLCC_MODEL MLCC_MODEL=$work/model.$$
    case $1 in
    plain) export CC="$compiler" ;;
    general | classes) MLCC_ORDER=$1 ;;
    scheduler_*) MLCC_SCHEDULE=${1#*_} ;;
    fixed | annealed) MLCC_PLAN=$work/$1.$$.plan ;;
    flags) MLCC_MODEL=$flags_model ;;
    both) MLCC_MODEL=$flags_model MLCC_ORDER=auto ;;
    esac
}

# The mean number of passes besides the stock ones, over the functions that have code.
length() {
    find "$tree" -name '*.c' -exec mlcc explain --json {} \; 2>/dev/null |
        jq -s '[.[].functions[] | select(.size > 0) | .passes - ["stock"] | length] | add / length * 100 | round / 100'
}

# outcome NAME: the speed and size of that build.
outcome() {
    [ "$(corpus run "$program" "$BENCH_WORK" "$(executable "$program" "$1")" | cksum)" = \
        "$(corpus run "$program" "$BENCH_WORK" "$(executable "$program" o2)" | cksum)" ] || die "$program prints something else"
    speed=1
    [ "$objective" = size ] || speed=$(timed "$program" "$1")
    echo "${speed%% *} $(size_of "$program" "$1")"
}

keep() {
    mkdir -p "$work/$program/$2"
    cp "$(built "$1")" "$work/$program/$2"
}

# Prints a line for each side.
measure() (
    program=$1
    shift
    prepare "$program"
    for side in plain "$@"; do as_side "$side" configure; done
    race plain "$@"
    keep plain o2
    for side; do
        [ "$(as_side "$side" mlcc stats --json | jq .fallbacks)" = 0 ] || die "$program fell back"
        keep "$side" xx
        result=$(outcome xx)
        echo "$side $result $(cost "$side") $(as_side "$side" length)"
    done
)

# specialist PROGRAM NAME VARIABLE: a tune with that policy off, of which only the networks are kept.
specialist() (
    program=$1
    prepare "$program"
    export MLCC_COMPILER="$compiler"
    variant "$program" o2 "$compiler" "$level"
    MLCC_DISABLE=1 set_up "$program" mlcc "$level"
    unset MLCC_PLAN MLCC_DISABLE
    echo '* = none' >"$tree/mlcc.plan"
    (cd "$tree" && env "$3=stock" mlcc tune --json --no-pgo --strategy neat --budget "${TUNE_BUDGET:-1m}" \
        --build "sh '$prefix/share/mlcc/corpus/corpus.sh' build $program '$tree'" \
        --run "$(workload "$program" "$tree/$(corpus executable "$program")")") >"$work/$program/tune.json"
    grep -e -network= "$tree/mlcc.plan" >"$work/$program/specialist.plan" || true
    export MLCC_PLAN="$work/$program/specialist.plan" MLCC_MODEL=none MLCC_EFFORT=quick
    set_up "$program" mlcc "$level"
    cp "$MLCC_PLAN" "$tree/mlcc.plan"
    unset MLCC_PLAN
    build_as "$program" xx
    result=$(outcome xx)
    echo "$2 $result - $(length)"
)

# From lines like those, the geometric means of the ratios and the mean length.
summarise() {
    awk '{ side = $(NF - 4); if (!n[side]++) order[++sides] = side
           for (i = 1; i <= 3; i++) sum[side, i] += $(NF - 4 + i) > 0 ? log($(NF - 4 + i)) : 0
           steps[side] += $NF; timed[side] = $(NF - 1) > 0 }
        END { for (s = 1; s <= sides; s++) { side = order[s]; k = n[side]
              printf "%s %d %s %.3f %s %.1f\n", side, k, sum[side, 1] ? sprintf("%.3f", exp(sum[side, 1] / k)) : "-",
                  exp(sum[side, 2] / k), timed[side] ? sprintf("%.2f", exp(sum[side, 3] / k)) : "-", steps[side] / k } }'
}

for case in ${BENCH_CASES:-gcc:size clang-14:size gcc:speed clang-14:speed}; do
    compiler=${case%:*} objective=${case#*:} level=-O2 sides='fixed general classes'
    case $case in
    gcc:size) level=-Os sides="$sides flags both" ;;
    *:size) level=-Oz sides="$sides flags both" ;;
    gcc:speed) sides="$sides annealed scheduler_general scheduler_classes" ;;
    esac
    echo "*:* = $(baseline order)" >"$work/fixed.$$.plan"
    echo "*:* = $(baseline schedule)" >"$work/annealed.$$.plan"
    {
        for name in $(programs); do
            # shellcheck disable=SC2086 # a list of names
            row "$case-$name" measure "$name" $sides
        done
        for name in ${BENCH_SPECIALISTS-gsm yaml zlib}; do
            row "$case-$name-order" specialist "$name" specialists MLCC_SCHEDULE
            [ "$case" != gcc:speed ] || row "$case-$name-schedule" specialist "$name" scheduler_specialists MLCC_ORDER
        done
    } >"$work/table.$$"
    summarise <"$work/table.$$" | table "$compiler $level" programs speed size 'compile time' passes
    echo
done
