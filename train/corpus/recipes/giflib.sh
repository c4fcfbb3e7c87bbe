# shellcheck shell=sh disable=SC2034,SC2154
# Choosing a palette by median cut, and LZW coding and decoding.
package=giflib
executable=driver
configure() { add_driver; }
build() {
    CPPFLAGS=-I. link driver.c dgif_lib.c egif_lib.c gifalloc.c gif_hash.c quantize.c \
        openbsd-reallocarray.c
}
input() { generate image 700 >picture.ppm; }
workload() { exec "$1" <picture.ppm; }
