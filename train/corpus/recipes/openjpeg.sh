# shellcheck shell=sh disable=SC2034,SC2154
# JPEG 2000: wavelets and arithmetic coding.
package=openjpeg2
executable=build/bin/opj_compress
configure() { configure_cmake -DBUILD_SHARED_LIBS=OFF -DOPJ_USE_THREAD=OFF; }
build() { ninja -C build -j 1 opj_compress; }
input() { generate image 800 >picture.ppm; }
# It writes only to a file with a known suffix, and the two sides of a pair run at once.
workload() { "$1" -i picture.ppm -o $$.j2k >/dev/null && cat $$.j2k && rm $$.j2k; }
