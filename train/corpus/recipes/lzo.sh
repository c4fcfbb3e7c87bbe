# shellcheck shell=sh disable=SC2034,SC2154
# Several LZ77 codecs, made from one template.
package=lzo2
executable=lzotest/lzotest
build() { CPPFLAGS='-I. -Iinclude' link src/*.c lzotest/lzotest.c; }
input() { generate text 700000 >listing; }
# Its table has timings after the sizes.
workload() {
    "$1" -q -c6 -d12 -m71 -m61 -m1 -m11 -m21 -m31 -m81 listing | awk '/listing/ { print $1, $3, $5 }' |
        grep .
}
