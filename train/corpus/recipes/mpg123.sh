# shellcheck shell=sh disable=SC2034,SC2154
# MP3 decoding in floating point.
package=mpg123
executable=src/mpg123
configure() { ./configure --disable-shared --with-cpu=generic_fpu --with-audio=dummy --disable-network; }
build() { make src/mpg123; }
input() { generate mp3 9000 >noise.mp3; }
workload() { "$1" -q -s noise.mp3 | cksum; }
