# shellcheck shell=sh disable=SC2034,SC2154
# LZMA: match finding and range coding, and back.
package=clzip
executable=clzip
build() { CPPFLAGS="-DPROGVERSION='\"1\"'" link ./*.c; }
input() { generate text 1500000 >listing && head -c 350000 listing >short; }
workload() { "$1" -0 <listing | "$1" -d && "$1" -6 <short; }
