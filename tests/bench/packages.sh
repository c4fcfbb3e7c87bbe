# shellcheck shell=sh
# The packages of packages.txt, each configured, built and tested twice at one path with Debian's
# hardening flags: plainly, and through mlcc. What differs is kept under BENCH_WORK.
. "$(dirname "$0")/lib.sh"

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
        CC=gcc CXX=g++ CFLAGS="$CFLAGS $CPPFLAGS" CXXFLAGS="$CXXFLAGS $CPPFLAGS" \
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
    case $system in
    cmake) ctest --test-dir out --no-tests=error "$@" ;;
    meson) meson test -C out ;;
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
    export CC=gcc CXX=g++
    [ "$side" = plain ] || CC='mlcc gcc' CXX='mlcc g++'
    MLCC_RECIPES=$work/$package quietly corpus unpack recipe "$BENCH_WORK" "$tree"
    cd "$tree"
    eval "$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)"
    step configure 3
    # What it found, by what it printed and by the headers that it wrote.
    { cat "$logs.configure" && find . -name '*.h' | sort | xargs cat; } |
        sed -E 's/mlcc (gcc|g\+\+)/\1/g; s/[^ ]*toolchain.cmake//; /autobuild timestamp/d' >"$logs.answers"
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

measure() (
    package=$1
    tree=$work/$package/tree system=$(field 2)
    export MLCC_DIR="$work/$package/store" MLCC_LOG="$work/$package/log"
    rm -rf "${work:?}/$package"
    mkdir "$work/$package"
    echo "package=$package" >"$work/$package/recipe.sh"
    build_side plain
    build_side mlcc
    rm -rf "$tree"
    suite=fails
    ! grep -qx 'status 0' "$work/$package/plain.outcomes" || suite=passes
    echo "$system $(agree answers) $(agree warnings) $suite $(agree outcomes) $(mlcc stats --json | jq -r '
        [.compiles - (.fallback_reasons.attempt_failed // 0), .units_changed,
         (.passed_through | del(.link, .query, .preprocess) | add // 0), .fallbacks] | join(" ")')"
)

for name in ${BENCH_PROGRAMS:-$(sed '/^#/d; s/ .*//' "$benchmarks/packages.txt")}; do
    row "$name" measure "$name"
done >"$work/table.$$"
table Package system 'configure results' warnings 'plain test suite' 'test results' optimised \
    'of which changed' 'passed through' 'fell back' <"$work/table.$$"
awk '{ ours += $7; passed += $9; fell += $10 } END { all = ours + passed + fell
    printf "\nOf %d compiles, %.1f%% were optimised, %.1f%% passed through and %.2f%% fell back.\n",
        all, 100 * ours / all, 100 * passed / all, 100 * fell / all }' "$work/table.$$"
