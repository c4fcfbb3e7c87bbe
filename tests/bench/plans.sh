# shellcheck shell=sh disable=SC2154,SC2034
# Builds with profiles, by hand and by mlcc, from the copy that configure_once makes. Follows variants.sh.

# The CPU seconds that a command's processes take. It may be a shell function.
cpu_seconds() {
    ("$@" >&2 && times) | awk -F '[ms ]+' 'END { if (!NR) exit 1; print 60 * ($1 + $3) + $2 + $4 }'
}

# fresh_tree CC [OPTIONS]
fresh_tree() {
    rm -rf "$tree"
    cp -a "$tree.configured" "$tree"
    REAL_CC=$1 REAL_CXX=$(cxx_of "$1") REAL_OPTIONS=${2:-}
    unset MLCC_PLAN
}

# by_hand PROGRAM NAME OPTIONS: GCC's own two builds and a run.
by_hand() {
    counts=$work/$1/counts
    rm -rf "$counts"
    rebuilt_with "$1" "$2" gcc "$3 -fprofile-generate=$counts"
    sh -c "$(workload "$1" "$(executable "$1" "$2")")" >/dev/null
    rebuilt_with "$1" "$2" gcc "$3 -fprofile-use=$counts"
}

# profile_tree PROGRAM OPTIONS...
profile_tree() (
    program=$1
    shift
    cd "$tree" || exit
    quietly mlcc profile "$@" --build "sh '$prefix/share/mlcc/corpus/corpus.sh' build $program '$tree'" \
        --run "$(workload "$program" "$tree/$(corpus executable "$program")") >/dev/null"
)

keep_plan() {
    rm -rf "$work/$1/plan"
    mkdir "$work/$1/plan"
    cp -R "$tree"/mlcc.p* "$work/$1/plan"
}

covered() {
    (cd "$tree" && mlcc check --json --min 0% | jq -r '"\(.covered * 100 | floor)%"')
}
