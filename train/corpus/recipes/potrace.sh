# shellcheck shell=sh disable=SC2034,SC2154
# Tracing a bitmap into curves.
package=potrace
executable=src/potrace
configure() { ./configure --disable-shared --disable-zlib; }
build() { make -C src potrace; }
input() { generate image 2000 >picture.ppm; }
workload() { "$1" --svg picture.ppm -o - && "$1" --pgm picture.ppm -o -; }
