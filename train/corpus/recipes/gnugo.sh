# shellcheck shell=sh disable=SC2034,SC2154
# A Go engine: board updates, tactical search and pattern matching.
package=gnugo
executable=interface/gnugo
configure() { CPPFLAGS=-fcommon ./configure --without-curses --without-readline; }
build() { for folder in utils sgf engine patterns interface; do make -C $folder || return; done; }
workload() {
    "$1" --quiet --boardsize 9 --level 1 --seed 1 --benchmark 14 2>&1 | grep -a '^White\|^Black' | grep .
}
