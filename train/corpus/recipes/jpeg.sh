# shellcheck shell=sh disable=SC2034,SC2154
# Baseline and progressive JPEG, and back: colour conversion, cosine transforms and Huffman codes.
package=libjpeg-turbo
executable=driver
configure() {
    configure_cmake -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF -DWITH_ARITH_ENC=OFF -DWITH_ARITH_DEC=OFF
    add_driver
    # These are for other libraries and tests, or are included by other sources.
    mkdir included
    mv j*-tj.c j?arith.c jaricom.c jcstest.c j*ext.c j*565.c jstdhuff.c jpegtran.c included
}
build() { CPPFLAGS='-I. -Ibuild -Iincluded -DNDEBUG' link driver.c j*.c; }
input() { generate image 900 >picture.ppm; }
workload() { exec "$1" <picture.ppm; }
