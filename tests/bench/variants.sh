# shellcheck shell=sh disable=SC2154
# Builds of a corpus program, and their speed against the build that `baseline` names.
# Follows lib.sh.

baseline=o2

# The programs that are left out together with this one: with $folds, each that many places from it.
left_out_with() {
    corpus list | awk -v name="$1" -v folds="${folds:-1000}" '
        { names[NR] = $0; if ($0 == name) own = NR }
        END { for (i = 1; i <= NR; i++) if (i % folds == own % folds) print names[i] }' |
        while read -r other; do
            [ -z "$(find "$prefix/share/mlcc/corpus/measurements" -name "$other.*")" ] || echo "--exclude=$other"
        done
}

# prepare PROGRAM: its inputs, and a model that was trained without it.
prepare() {
    mkdir -p "$work/$1" "$BENCH_WORK/models"
    excluded=$(left_out_with "$1")
    MLCC_MODEL=$BENCH_WORK/models/$(echo "$excluded" | cksum | cut -d ' ' -f 1)
    export MLCC_MODEL
    # shellcheck disable=SC2086 # a list of options
    [ -f "$MLCC_MODEL" ] || quietly mlcc-retrain $excluded --output "$MLCC_MODEL"
    quietly corpus input "$1" "$BENCH_WORK"
    quietly corpus other-input "$1" "$BENCH_WORK"
}

executable() {
    echo "$work/$1/$2/$(basename "$(corpus executable "$1")")"
}

# set_up PROGRAM CC CFLAGS: a fresh copy in $tree, which is the same path for every build.
set_up() {
    CXX=$(cxx_of "$2")
    export CC="$2" CFLAGS="$3" CXX CXXFLAGS="$3"
    tree=$work/$1/tree
    quietly corpus setup "$1" "$BENCH_WORK" "$tree"
}

# build_as PROGRAM NAME: builds $tree, and keeps the executable.
build_as() {
    quietly corpus build "$1" "$tree"
    mkdir -p "$work/$1/$2"
    cp "$tree/$(corpus executable "$1")" "$work/$1/$2/"
}

# variant PROGRAM NAME CC CFLAGS
variant() {
    set_up "$1" "$3" "$4"
    build_as "$1" "$2"
}

# configure_once PROGRAM COMPILER: a configured copy for rebuilt_with. Its compilers are scripts, so
# that each build can choose what they run.
configure_once() {
    export MLCC_COMPILER="$2"
    mkdir -p "$work/bin"
    # shellcheck disable=SC2016 # the scripts expand these
    for name in CC CXX; do
        printf '#!/bin/sh\nexec $REAL_%s "$@" $REAL_OPTIONS\n' "$name" >"$work/bin/$name"
        chmod +x "$work/bin/$name"
    done
    export CC="$work/bin/CC" CXX="$work/bin/CXX" CFLAGS=-O2 CXXFLAGS=-O2
    REAL_CC=$2 REAL_CXX=$(cxx_of "$2") REAL_OPTIONS=
    export REAL_CC REAL_CXX REAL_OPTIONS
    tree=$work/$1/tree
    quietly corpus setup "$1" "$BENCH_WORK" "$tree"
    rm -rf "$tree.configured"
    cp -a "$tree" "$tree.configured"
}

# rebuilt_with PROGRAM NAME CC OPTIONS: as variant, but from that copy.
rebuilt_with() {
    rm -rf "$tree"
    cp -a "$tree.configured" "$tree"
    REAL_CC=$3 REAL_CXX=$(cxx_of "$3") REAL_OPTIONS=$4
    build_as "$1" "$2"
}

# profiled PROGRAM NAME CC: the compiler's own profile-guided build. Some makefiles link without
# CFLAGS, so the options go with the compiler.
profiled() {
    counts=$work/$1/counts
    variant "$1" "$2" "$3 -fprofile-generate=$counts" -O2
    rm -rf "$counts" # those of configure's tests
    sh -c "$(workload "$1" "$(executable "$1" "$2")")" >/dev/null
    [ -n "$(find "$counts" -type f)" ] || die "$1 wrote no profile"
    case $3 in
    clang*) "$($3 -print-prog-name=llvm-profdata)" merge -o "$counts/default.profdata" "$counts"/*.profraw ;;
    esac
    variant "$1" "$2" "$3 -fprofile-use=$counts" -O2
}

# workload PROGRAM EXECUTABLE [VERB]
workload() {
    echo "sh '$prefix/share/mlcc/corpus/corpus.sh' ${3:-run} $1 '$BENCH_WORK' '$2'"
}

# tuned PROGRAM NAME OPTIONS...: tunes it, and keeps the report and a fresh build from the plan alone.
tuned() (
    program=$1 name=$2
    shift 2
    kept=$work/$program/$name
    export MLCC_DIR="$kept/store"
    unset MLCC_PLAN
    rm -rf "$kept"
    mkdir -p "$kept/plan"
    MLCC_DISABLE=1 set_up "$program" mlcc -O2
    unset MLCC_DISABLE # some shells keep it after a function
    (cd "$tree" && mlcc tune --json "$@" \
        --build "sh '$prefix/share/mlcc/corpus/corpus.sh' build $program '$tree'" \
        --run "$(workload "$program" "$tree/$(corpus executable "$program")")") >"$kept/tune.json"
    if [ -f "$tree/mlcc.plan" ]; then
        cp -R "$tree"/mlcc.p* "$kept/plan"
        cp "$tree/$(corpus executable "$program")" "$kept/as-tuned"
        export MLCC_DIR="$kept/empty"
        set_up "$program" mlcc -O2
        cp -R "$kept"/plan/* "$tree"
        build_as "$program" "$name"
        cmp "$kept/as-tuned" "$(executable "$program" "$name")" || die "$program is not reproduced"
    else
        cp "$(executable "$program" o2)" "$kept"
    fi
)

# any_copy PROGRAM NAME VERB: the workload, on one of many copies of the executable. Two copies can
# differ by 5% for as long as they exist.
any_copy() {
    original=$(executable "$1" "$2")
    for copy in $(seq 10 22); do
        mkdir -p "$work/$1/$2/$copy"
        cp --remove-destination "$original" "$work/$1/$2/$copy/"
    done
    workload "$1" "$work/$1/$2/'\$((10 + \$\$ % 13))'/${original##*/}" "$3"
}

# timed PROGRAM NAME [VERB]: prints the build's speed-up, and the ends of its interval.
timed() {
    mlcc compare --json --blocks "${blocks:-6}" "$(any_copy "$1" "$baseline" "${3:-run}")" \
        "$(any_copy "$1" "$2" "${3:-run}")" >"$work/$1/$2.json"
    [ "$(jq .same_output "$work/$1/$2.json")" = true ] || die "$1 prints something else as $2"
    jq -r '"\(.speedup) \(.low) \(.high)"' "$work/$1/$2.json"
}

# From such a line, the speed-up with the half-width of its interval.
with_margin() {
    awk '{ printf "%.3f_±%.3f", $1, ($3 - $2) / 2 }'
}

# size_of PROGRAM NAME [BASELINE]
size_of() {
    ratio "$(text_size "$(executable "$1" "$2")")" "$(text_size "$(executable "$1" "${3:-$baseline}")")"
}

speed_and_size() {
    speed=$(timed "$1" "$2")
    echo "$(echo "$speed" | with_margin) $(size_of "$1" "$2")"
}
