# shellcheck shell=sh disable=SC2034,SC2154
# Fast hashes, in portable C.
package=xxhash
executable=xxhsum
build() { CPPFLAGS=-DXXH_VECTOR=0 link cli/*.c xxhash.c; }
input() { generate text 4000000 >listing; }
workload() { for kind in 0 1 2; do yes listing | head -100 | xargs "$1" -H$kind; done; }
