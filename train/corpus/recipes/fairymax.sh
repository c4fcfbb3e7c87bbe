# shellcheck shell=sh disable=SC2034,SC2154
# A chess engine: one large recursive search.
package=fairymax
executable=fairymax
build() { link fairymax.c; }
input() { tar -xOf "$(upstream_tarball "$package")" --wildcards '*/data/fmax.ini' >fmax.ini; }
# The third field of its thinking is the time.
workload() {
    printf 'xboard\nnew\npost\nst 1000\nsd 6\ngo\nquit\n' | "$1" 18 |
        awk '/^ *[0-9]/ { $3 = ""; print }' | grep .
}
