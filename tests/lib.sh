# shellcheck shell=sh
# Shared by the TAP tests. Each test is a subshell that starts with `claim`, and passes if every
# command in it does:
#
#   (
#       claim 'a syntax error reads the same through mlcc'
#       echo 'int x = ;' >bad.c
#       same -O2 -c bad.c
#   )
#   finish
#
# It runs in a fresh folder with the fixtures, and has a home and a store of its own.

tests=$(cd "$(dirname "$0")/.." && pwd)
build=${MLCC_BUILD:-${tests%/*}/build}
[ -x "$build/bin/mlcc" ] || {
    echo "Bail out! There is no $build/bin/mlcc; run ./bootstrap test"
    exit 1
}
scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT

for variable in $(env | sed -n 's/^\(MLCC_[A-Z_]*\|XDG_[A-Z_]*\|CCACHE_[A-Z_]*\)=.*/\1/p'); do
    unset "$variable"
done
unset CMAKE_PREFIX_PATH CC CXX CFLAGS CPPFLAGS LDFLAGS MAKEFLAGS MAKELEVEL SOURCE_DATE_EPOCH
export PATH="$build/bin:$PATH" LC_ALL=C MLCC_SYSTEM_CONF="$scratch/system.conf"
# On a busy machine, a compile drops its cache entries rather than wait for another's.
export CMAKE_BUILD_PARALLEL_LEVEL=1
: >"$scratch/claims"

# The oldest Clang that Debian 12 or 13 has. Both have Clang 19 too.
old_clang=clang-14
[ -n "$(command -v $old_clang)" ] || old_clang=clang-17

# The compiler behind `cc`, for scripts that stand in for it.
export REAL_CC="${TEST_COMPILER:-gcc}"
# Visibly changes any of the fixtures' loops.
unroll='-fvect-cost-model=dynamic -funroll-loops'
if [ "$REAL_CC" != gcc ]; then
    unroll='-fno-unroll-loops -fno-vectorize'
    mkdir "$scratch/compilers"
    ln -s "$(command -v "$REAL_CC")" "$scratch/compilers/cc"
    ln -s "$(command -v "$REAL_CC")" "$scratch/compilers/c++"
    PATH=$scratch/compilers:$PATH
fi

# identify_once COMPILER...: mlcc runs a new compiler four times to identify it, which takes longer
# than many tests do. After this, each test of the file starts with the answers in its cache.
identify_once() {
    echo 'typedef int nothing;' >"$scratch/empty.c"
    for compiler; do
        command -v "$compiler" >/dev/null || continue
        HOME=$scratch MLCC_DIR=$scratch/identified mlcc "$compiler" -O2 -c "$scratch/empty.c" -o "$scratch/empty.o"
    done
}

# Runs the rest of the file with GCC as `cc`, and again with Clang.
with_each_compiler() {
    if [ -n "${TEST_COMPILER:-}" ]; then
        identify_once cc
        return
    fi
    for TEST_COMPILER in gcc "$old_clang"; do
        [ $TEST_COMPILER = gcc ] || build=${TEST_CLANG_BUILD:-$build}
        if command -v $TEST_COMPILER >/dev/null; then
            MLCC_BUILD=$build TEST_COMPILER=$TEST_COMPILER "$0" || echo 'Bail out! The file did not finish.'
        else
            printf '%s\n' "ok # SKIP there is no $TEST_COMPILER" 1..1
        fi
    done | awk -F '[.][.]' '/^1[.][.]/ { planned += $2; next } 1; END { print "1.." planned }'
    exit
}

is_gcc() {
    [ "$REAL_CC" = gcc ]
}

# only FAMILY, before a claim: it is about that compiler alone.
only() {
    [ "${REAL_CC%-*}" = "$1" ] || exit 0
}

claim() {
    echo "$1" >>"$scratch/claims"
    top=$(mktemp -d "$scratch/XXXXXX")
    exec 8>&1 >"$top/trace" 2>&1 </dev/null
    claimed=${TEST_COMPILER:+$TEST_COMPILER: }$1
    # The wrapper is silent about a crash, so a sanitizer's report goes to a file.
    export ASAN_OPTIONS="log_path=$top/sanitizer:detect_leaks=0" UBSAN_OPTIONS="log_path=$top/sanitizer"
    trap 'verdict $?' EXIT
    export HOME="$top/home" MLCC_DIR="$top/store" MLCC_LOG="$top/log" TMPDIR="$top/tmp"
    mkdir "$HOME" "$TMPDIR"
    if [ -d "$scratch/identified" ]; then
        mkdir -m 700 "$MLCC_DIR"
        cp -Rp "$scratch"/identified/decisions-* "$MLCC_DIR"
    fi
    cp -R "$tests/fixtures" "$top/work"
    cd "$top/work" || exit
    # shellcheck disable=SC2034 # where `same` compiles, for `explained`
    ran=$top/run
    set -e
}

verdict() {
    set +e
    reports=$(cat "$top"/sanitizer.* "$top/missing" 2>/dev/null)
    if [ "$1" -eq 0 ] && [ -z "$reports" ]; then
        echo "ok - $claimed" >&8
    else
        echo "not ok - $claimed" >&8
        { echo "$reports" | head -n 20 && tail -n 12 "$top/trace" "$top/log" 2>&1; } | cut -c 1-600 | sed 's/^/# /' >&8
    fi
}

finish() {
    echo "1..$(wc -l <"$scratch/claims")"
}

# Ends a test that this machine cannot run.
skip() {
    claimed="$claimed # SKIP $*"
    exit 0
}

# For a test that a sanitizer's libraries and address space would spoil, or that installs.
needs_plain_build() {
    build=${build%/sanitized}
    PATH=$build/bin:$PATH
    [ ! -d "$build/fuzz" ] || skip 'this build has sanitizers'
}

# needs PROGRAM...
needs() {
    for program; do
        PATH=$PATH:/usr/sbin command -v "$program" >/dev/null || skip "there is no $program"
    done
}

# For a test whose example has its effect only with this version of GCC.
needs_gcc() {
    [ "$(gcc -dumpversion)" = "$1" ] || skip "its example is for GCC $1"
}

needs_perf() {
    mlcc run --json true 2>&1 | grep -q perf_event_open || skip 'perf_event_open is refused'
}

needs_namespaces() {
    unshare -Urm true || skip 'user namespaces are refused'
}

# The same for a user who is not root, who is given $top. $launcher runs a command as that user.
needs_namespaces_without_root() {
    if [ "$(id -u)" -eq 0 ]; then
        chmod a+x "$scratch"
        chown -R 65534:65534 "$top"
        launcher='setpriv --reuid=65534 --regid=65534 --clear-groups'
    fi
    ${launcher:-} unshare -Urm true || skip 'user namespaces are refused'
}

fail() {
    echo "failed: $*" >&2
    exit 1
}

# not COMMAND...: it fails. A search or a comparison must also have been able to read its files.
not() {
    if "$@"; then fail "should not succeed: $*"; else refusal=$?; fi
    case $1:$refusal in
    grep:1 | cmp:1 | diff:1) ;;
    grep:* | cmp:* | diff:* | *:126 | *:127) fail "could not run: $*" ;;
    esac
}

# For a helper that runs in a command substitution, whose status is lost: the test still fails.
missing() {
    echo "missing: $*" >>"$top/missing"
    fail "$@"
}

is() {
    [ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# has FILE TEXT
has() {
    grep -qF -e "$2" "$1" || fail "no '$2' in $1: $(head -c 2000 "$1")"
}

# Prints the exit status of a command, and sends its output to the files out and err.
status_of() {
    if "$@" >"$top/out" 2>"$top/err"; then echo 0; else echo $?; fi
}

# Pins decisions, so that a test does not depend on what the model has learnt.
plan() {
    export MLCC_MODEL=none
    printf '%s\n' "$@" >mlcc.plan
}

unroll_all() {
    plan "*:* = $unroll"
}

# query FILTER: applies it to the JSON on stdin. Adding 0 makes jq 1.7 print 1.0 as 1, as jq 1.6 does.
query() {
    jq -cr "(.. | numbers) += 0 | $1"
}

# A counter of `mlcc stats`, such as unit_hits or passed_through.link.
count() {
    mlcc stats --json | jq ".$1 // 0"
}

# explained FILE FUNCTION FILTER
explained() {
    mlcc explain --json "$1" | jq -r --arg name "$2" ".functions[] | select(.name == \$name) | $3"
}

flags_of() {
    explained "$1" "$2" '.flags | join(" ")'
}

passes_of() {
    explained "$1" "$2" '.passes | join(",")'
}

text_size() {
    size -A "$1" | awk '$1 ~ /^\.text/ { total += $2 } END { print total }'
}

# code_of OBJECT FUNCTION: its instructions, without addresses or padding.
code_of() {
    instructions=$(objdump -d --no-show-raw-insn --no-addresses --disassemble="$2" "$1" |
        sed -n '/^\t/{/nop\|xchg *%ax,%ax/d;s/<.*//;s/-*0x[0-9a-f]*(%rip)//;p}' | grep .) ||
        missing "no code for $2 in $1"
    printf '%s\n' "$instructions"
}

# Runs a command in a copy of the folder, which is then kept as ../plain or ../wrapped.
run_side() {
    side=$top/$1
    shift
    rm -rf "$side"
    cp -a . "$top/run"
    (
        cd "$top/run" || exit
        if "$@" >"$side.out" 2>"$side.err"; then echo 0; else echo $?; fi >"$side.status"
        find . | sort >"$side.files"
    )
    mv "$top/run" "$side"
}

# use COMPILER: `same` then compares with that one, and a bare mlcc wraps it.
use() {
    needs "$1"
    export MLCC_COMPILER="$1"
}

# The same arguments give the same status, output and file names with cc and with mlcc.
same() {
    run_side plain "${MLCC_COMPILER:-cc}" "$@"
    run_side wrapped mlcc "$@"
    for part in status out err files; do
        diff "$top/plain.$part" "$top/wrapped.$part" || fail "another $part for: $*"
    done
}

# After `same`: the two sides wrote the same bytes to all files, or to the given ones.
all_identical() {
    diff -r "$top/plain" "$top/wrapped" || fail 'the files differ'
}

identical() {
    for file; do
        cmp "$top/plain/$file" "$top/wrapped/$file" || fail "$file differs"
    done
}

# After `same`: changed FILE FUNCTION, kept FILE FUNCTION.
changed() {
    plain_code=$(code_of "$top/plain/$1" "$2")
    wrapped_code=$(code_of "$top/wrapped/$1" "$2")
    [ "$plain_code" != "$wrapped_code" ] || fail "$2 did not change"
}

kept() {
    plain_code=$(code_of "$top/plain/$1" "$2")
    wrapped_code=$(code_of "$top/wrapped/$1" "$2")
    [ "$plain_code" = "$wrapped_code" ] || fail "$2 changed"
}

# passes REASON ARGUMENTS...: the call is passed through for that reason, and nothing differs.
passes() {
    reason=$1
    shift
    mlcc stats --zero >/dev/null
    same "$@"
    all_identical
    is "$(mlcc stats --json | jq -c '[.compiles, .fallbacks, .passed_through]')" "[0,0,{\"$reason\":1}]"
}

# script NAME BODY: an executable in a folder at the front of PATH.
script() {
    mkdir -p "$top/bin"
    PATH=$top/bin:$PATH
    printf '#!/bin/sh\n%s\n' "$2" >"$top/bin/$1"
    chmod +x "$top/bin/$1"
}

# on_attempt COMMAND: a compiler `flaky` that runs COMMAND first when it is given decisions.
on_attempt() {
    script flaky "if [ -n \"\$MLCC_JOB_FD\" ] && grep -q '^function' \"/dev/fd/\$MLCC_JOB_FD\"; then
$1
fi
exec $REAL_CC \"\$@\""
}

# Waits for a file that another process is about to write.
await() {
    for _ in $(seq 600); do
        [ ! -s "$1" ] || return 0
        sleep 0.05
    done
    fail "$1 never appeared"
}

# dead.c: only passes that come after inlining remove its call to a function that exists nowhere.
write_dead_call() {
    cat >dead.c <<'END'
void nowhere(void);
static unsigned inlined_late(const int *v) { unsigned t = 0; for (int i = 0; i < 99; i++) t += v[i + 1] / (v[i + 2] | 1) * v[i + 3]; return t % 10 + 20; }
__attribute__((noipa)) int f(int *v) { unsigned x = inlined_late(v); if (x == 45) nowhere(); return x - 20; }
int main(void) { static int v[200]; return f(v); }
END
}

# made_up TWIST PROGRAM...: measurements whose right answers are known; see feedback.c.
made_up() {
    "$build/helpers/feedback" "$@"
}

# small_start TWIST: stands a few made-up programs in for the bundled ones, which take much longer to train on.
small_start() {
    mkdir "$top/base"
    made_up "$1" a b c d e f >"$top/base/all.feedback"
    mlcc-retrain --data "$top/base" --output "$top/start.model"
}

retrain() {
    mlcc-retrain --data "$top/base" --start "$top/start.model" --json "$@"
}

# spin_recipe NAME LINE: a small corpus program, with a line of its recipe replaced.
spin_recipe() {
    export MLCC_RECIPES="$top/recipes"
    mkdir -p "$MLCC_RECIPES"
    cat >spin.c <<'END'
#include "loops.h"
#include <stdio.h>
static int values[1000] = {1, 2, 3};
int main(void) { unsigned t = 0; for (int i = 0; i < 60000; i++) t += sum(values, 1000); printf("%u\n", t); }
END
    cat >"$MLCC_RECIPES/$1.sh" <<END
executable=spin
unpack() { cp '$PWD'/loops.[ch] '$PWD/spin.c' .; }
build() { link spin.c loops.c; }
workload() { "\$1"; }
$2
END
}
