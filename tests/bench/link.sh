# shellcheck shell=sh disable=SC2034
# `allow = all` with no run and with `mlcc profile`, beside PGO with LTO by hand, with and without a preloaded
# mimalloc. The model has not seen the program. All programs are built first, so that nothing runs beside the timing;
# BENCH_ONLY_BUILD stops there.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/plans.sh"
. "$(dirname "$0")/linked.sh"

folds=8

build_all() (
    export MLCC_DIR="$work/$1/store"
    rm -rf "$MLCC_DIR"
    prepare "$1"
    configure_once "$1" gcc
    rebuilt_with "$1" o3 gcc -O3
    by_hand "$1" pg -flto=auto
    (export MLCC_ALLOW=all && rebuilt_with "$1" ma mlcc '')
    without_run=$(link_flags "$1")
    fresh_tree mlcc
    profile_tree "$1" --allow all
    build_as "$1" mp
    check_no_fallback "$1"
    echo "$without_run $(link_flags "$1")"
)

measure() {
    in_turn "$1" o3 ma pg pg+ mp | awk '{ speed[NR] = $1; peak[NR] = $2 } END {
        printf "%s %s %s %s %.3f %s %s %s", speed[2], speed[3], speed[4], speed[5], speed[5] / speed[3], peak[1], peak[2], peak[5] }'
    echo " $(cat "$rows/$1-built")"
}

# shellcheck disable=SC2046 # a list of names
built_then_measured $(linked_programs) >"$work/table.$$"
with_means <"$work/table.$$" | table 'Over -O3' 'no run' 'PGO+LTO' 'that with mimalloc' profile 'profile over PGO+LTO' \
    'peak MB, -O3' 'no run' profile 'the link with no run' 'with the profile'
