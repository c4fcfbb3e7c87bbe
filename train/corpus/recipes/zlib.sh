# shellcheck shell=sh disable=SC2034,SC2154
# Deflate: searching hash chains.
package=zlib
executable=minigzip
configure() { ./configure --static; }
build() { make minigzip; }
input() { generate text 3000000 >listing; }
workload() { exec "$1" -9 <listing; }
other_input() { generate yaml 50000 >listing; }
