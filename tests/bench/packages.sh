# shellcheck shell=sh
# The packages of packages.txt, each configured, built and tested twice at one path with Debian's
# hardening flags: plainly, and through mlcc. What differs is kept under BENCH_WORK. BENCH_COMPILERS
# picks among gcc and clang-14, BENCH_LEVEL replaces Debian's -O2, and BENCH_ALLOW is mlcc's `allow`.
. "$(dirname "$0")/lib.sh"

level=${BENCH_LEVEL:-}
export MLCC_ALLOW="${BENCH_ALLOW:-}"
[ -z "$level" ] || export DEB_CFLAGS_APPEND="$level" DEB_CXXFLAGS_APPEND="$level"

field() {
    awk -F ' *[|] *' -v name="$package" -v n="$1" '$1 == name { print $n }' "$benchmarks/packages.txt"
}

configure() {
    case $system in
    autotools | script)
        [ -x configure ] || autoreconf -fi >/dev/null 2>&1
        ./configure "$@"
        ;;
    cmake)
        [ "$side" = plain ] || set -- --toolchain "$prefix/share/mlcc/toolchain.cmake" "$@"
        CC=$compiler CXX=$cxx CFLAGS="$CFLAGS $CPPFLAGS" CXXFLAGS="$CXXFLAGS $CPPFLAGS" \
            cmake -G Ninja -B out -DCMAKE_BUILD_TYPE=None "$@"
        ;;
    meson) meson setup --buildtype=plain out "$@" ;;
    esac
}

compile() {
    case $system in
    cmake | meson) ninja -C out ;;
    make) make "$@" ;;
    *) make ;;
    esac
}

run_tests() {
    case $system:$# in
    cmake:0) ctest --test-dir out --no-tests=error ;;
    meson:0) meson test -C out ;;
    *) "$@" ;;
    esac
}

# Runs a step with the arguments in a field, and ends its log with its status.
step() {
    step_log=$work/$package/$side.$1
    eval "set -- $1 $(field "$2")"
    step_status=0
    "$@" >"$step_log" 2>&1 </dev/null || step_status=$?
    echo "status $step_status" >>"$step_log"
}

# Each test's name and outcome, in the words of Automake, CTest or Meson, or else the suite's own.
outcomes() {
    sed -nE 's/^(PASS|FAIL|SKIP|XFAIL|XPASS|ERROR): .*/&/p
        s/^ *[0-9]+\/[0-9]+ Test +#[0-9]+: ([^ ]+) [. *]*([A-Za-z]+).*/\2: \1/p
        s/^ *[0-9]+\/[0-9]+ (.*[^ ]) +(OK|FAIL|SKIP|TIMEOUT|EXPECTEDFAIL) +[0-9.]+s.*/\2: \1/p
        /^status |Total +[0-9]+ +Passed|^Tests OK|^Failed checks|checks successful/p' "$1" | sort
}

build_side() (
    side=$1 logs=$work/$package/$1
    cxx=$(cxx_of "$compiler")
    export CC="$compiler" CXX="$cxx"
    [ "$side" = plain ] || CC="mlcc $CC" CXX="mlcc $CXX"
    MLCC_RECIPES=$work/$package quietly corpus unpack recipe "$BENCH_WORK" "$tree"
    cd "$tree"
    eval "$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)"
    step configure 3
    # What it found, by what it printed and by the headers that it wrote.
    { cat "$logs.configure" && find . -name '*.h' | sort | xargs cat; } |
        sed -E 's/mlcc (gcc|g\+\+|clang)/\1/g; s/[^ ]*toolchain.cmake//; /autobuild timestamp|timestamp resolution/d' >"$logs.answers"
    mlcc stats --zero >/dev/null
    step compile 3
    step run_tests 4
    grep -h 'warning: ' "$logs.compile" | sed -E 's/\/tmp\/cc[^ :]*//' | sort >"$logs.warnings"
    outcomes "$logs.run_tests" >"$logs.outcomes"
    [ "$(tail -qn 1 "$logs.configure" "$logs.compile" | sort -u)" = 'status 0' ] || die "see $logs.*"
)

agree() {
    if cmp -s "$work/$package/plain.$1" "$work/$package/mlcc.$1"; then echo same; else echo DIFFERENT; fi
}

# The last columns of a row. A probe is a makefile's test of an option, from or to /dev/null.
counts() {
    mlcc stats --json | jq -r '(.passed_through | del(.link, .query, .preprocess)) as $passed |
        [.compiles - (.fallback_reasons.attempt_failed // 0), .units_changed,
         ($passed | del(.language, .special_file) | add // 0), .fallbacks,
         ($passed.language // 0) + ($passed.special_file // 0)] | join(" ")'
}

measure() (
    package=$1 work=$work/$compiler$level$MLCC_ALLOW
    tree=$work/$package/tree system=$(field 2)
    export MLCC_DIR="$work/$package/store" MLCC_LOG="$work/$package/log"
    rm -rf "${work:?}/$package"
    mkdir -p "$work/$package"
    echo "package=$package" >"$work/$package/recipe.sh"
    build_side plain
    build_side mlcc
    rm -rf "$tree"
    suite=fails
    ! grep -qx 'status 0' "$work/$package/plain.outcomes" || suite=passes
    echo "$system $(agree answers) $(agree warnings) $suite $(agree outcomes) $(counts)"
)

for compiler in ${BENCH_COMPILERS:-gcc clang-14}; do
    for name in ${BENCH_PROGRAMS:-$(sed '/^#/d; s/ .*//' "$benchmarks/packages.txt")}; do
        row "$compiler$level$MLCC_ALLOW-$name" measure "$name"
    done >"$work/table.$$"
    sed "s/^$compiler$level$MLCC_ALLOW-//" "$work/table.$$" |
        table "With $compiler" system 'configure results' warnings 'plain test suite' 'test results' \
            optimised 'of which changed' 'passed through' 'fell back' 'assembly and probes'
    awk '{ ours += $7; passed += $9; fell += $10; other += $11 } END { all = ours + passed + fell
        printf "\nOf %d compiles of C and C++, %.1f%% were optimised, %d passed through and %d fell back.\n",
            all, 100 * ours / all, passed, fell
        printf "With assembly and probes counted too, %.1f%% were optimised.\n\n", 100 * ours / (all + other) }' "$work/table.$$"
done
