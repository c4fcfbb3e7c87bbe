# shellcheck shell=sh
# `mlcc profile` on a server under load, and on a package's own test suite, each with one command.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/packaged.sh"

# profile_with OPTIONS...: prints the seconds taken, the functions that ran, all, and the warnings.
profile_with() {
    began=$(date +%s)
    mlcc profile --json "$@" >"$tree.json" 2>"$tree.log" || die "see $tree.log"
    echo "$(($(date +%s) - began)) $(jq -r '"\(.functions_run) \(.functions) \(.warnings | length) \(.covered * 100 | floor)%"' "$tree.json")"
}

under_load() (
    set_up_memcached
    profile_with --build 'make memcached' --run "./memcached $server &" --run "$load"
)

own_tests() (
    unpack_package libyaml
    [ -x configure ] || quietly autoreconf -fi
    quietly ./configure
    profile_with --build make --run 'make check'
)

{
    row memcached_under_load under_load
    row "libyaml's_make_check" own_tests
} >"$work/table.$$"
table Workload seconds 'functions that ran' 'of all' warnings covered <"$work/table.$$"
