# shellcheck shell=sh disable=SC2034
# The code and constants of programs built with -Os and `allow = all`, against the best that GCC's own options give.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/linked.sh"

folds=8

code_and_constants() {
    size -A "$(executable "$1" "$2")" | awk '$1 ~ /^\.(text|rodata|data\.rel\.ro)$/ { total += $2 } END { print total }'
}

printed() {
    corpus run "$1" "$BENCH_WORK" "$(executable "$1" "$2")" | cksum
}

measure() (
    export MLCC_DIR="$work/$1/store"
    rm -rf "$MLCC_DIR"
    prepare "$1"
    configure_once "$1" gcc
    rebuilt_with "$1" own gcc '-Os -flto=auto -ffunction-sections -fdata-sections -Wl,--gc-sections'
    (export MLCC_ALLOW=all && rebuilt_with "$1" ma mlcc -Os)
    [ "$(printed "$1" ma)" = "$(printed "$1" own)" ] || die "$1 prints something else"
    check_no_fallback "$1"
    echo "$(ratio "$(code_and_constants "$1" ma)" "$(code_and_constants "$1" own)") $(link_flags "$1")"
)

for program in $(linked_programs); do
    row "$program" measure "$program"
done >"$work/table.$$"
with_means <"$work/table.$$" | table Program 'size over -Os -flto --gc-sections' 'its link'
