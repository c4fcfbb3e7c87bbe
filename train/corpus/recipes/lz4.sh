# shellcheck shell=sh disable=SC2034,SC2154
# Byte-aligned LZ77, at its fastest and with hash chains, and back.
package=lz4
executable=lz4
build() { CPPFLAGS='-Ilib -DXXH_NAMESPACE=LZ4_' link lib/*.c programs/*.c; }
input() { generate text 7500000 >listing; }
workload() { for level in 1 2 4; do "$1" -q -$level <listing | "$1" -d | cksum; done; }
