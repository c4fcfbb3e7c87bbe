# shellcheck shell=sh disable=SC2034,SC2154
# LZ77 with context modelling, and back.
package=brotli
executable=brotli
build() { CPPFLAGS=-Ic/include link c/common/*.c c/dec/*.c c/enc/*.c c/tools/brotli.c; }
input() { generate text 7000000 >listing && head -c 70000 listing >short; }
workload() { for level in 1 4; do "$1" -q $level <listing | "$1" -d | cksum; done && "$1" -q 10 <short; }
