# shellcheck shell=sh disable=SC2034
# `mlcc profile` beside GCC's own profile-guided builds: what a build with the plan costs, and what an
# edit to cold code leaves of the gain.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/plans.sh"

folds=8 blocks=4

# The CPU seconds of a build in a fresh tree, with the plan in $work/PROGRAM/plan if it is by mlcc.
build_seconds() {
    fresh_tree "$2" "${3:-}"
    [ "$2" != mlcc ] || cp -R "$work/$1"/plan/* "$tree"
    cpu_seconds quietly corpus build "$1" "$tree"
}

# Gives each file that has counts a new first branch in a function that has none.
edit_cold_code() {
    cut -f 1 "$tree/mlcc.profile/branches.txt" | grep '\.c$' | sort -u | while read -r file; do
        mlcc explain --json "$tree/$file" 2>/dev/null | jq -r '.functions[] | select(.size > 0) | "\(.name) \(.line)"' |
            while read -r name line; do
                if cut -f 2 "$tree/mlcc.profile/branches.txt" | grep -qx "$name" || ! sed -n "${line}p" "$tree/$file" | grep -qw "$name"; then
                    continue
                fi
                sed -i "$line,\${0,/{/s//{ static volatile int edited; if (edited > 3) edited = 0;/}" "$tree/$file"
                echo "$file"
                break
            done
    done | wc -l
}

measure() (
    prepare "$1"
    configure_once "$1" gcc
    rebuilt_with "$1" o2 gcc ''
    by_hand "$1" pn ''
    fresh_tree mlcc
    profile_tree "$1"
    keep_plan "$1"
    export MLCC_DIR="$work/$1/empty"
    rm -rf "$MLCC_DIR"
    own=$(build_seconds "$1" gcc "-fprofile-use=$counts")
    partial=$(build_seconds "$1" gcc "-fprofile-use=$counts -fprofile-partial-training")
    cold=$(build_seconds "$1" mlcc)
    warm=$(build_seconds "$1" mlcc)
    build_as "$1" mp
    files=$(edit_cold_code)
    build_as "$1" me
    before=$(timed "$1" mp)
    after=$(timed "$1" me)
    echo "$(echo "$before" | with_margin) $(echo "$after" | with_margin) $(ratio "$cold" "$own") $(ratio "$warm" "$own") $(ratio "$partial" "$own") $files $(covered)"
)

for program in $(programs); do
    row "$program" measure "$program"
done >"$work/table.$$"
with_means <"$work/table.$$" |
    table Program 'speed over -O2' 'after the edits' 'cold build over PGO' 'warm build' \
        'PGO with partial training' 'files edited' covered
