# shellcheck shell=sh disable=SC2034,SC2154
# Block sorting and Huffman coding.
package=bzip2
executable=bzip2
build() { make bzip2 CC="$CC" CFLAGS="$CFLAGS -D_FILE_OFFSET_BITS=64"; }
input() { generate text 4000000 >listing; }
workload() { exec "$1" -9 <listing; }
other_input() { generate yaml 35000 >listing; }
