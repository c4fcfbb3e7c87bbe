# shellcheck shell=sh disable=SC2034,SC2154
# PNG row filters and pixel conversions, with compression turned off.
package=libpng1.6
executable=driver
configure() {
    cp scripts/pnglibconf.h.prebuilt pnglibconf.h && rm pngtest.c && add_driver
}
build() { LDLIBS=-lz link driver.c png*.c; }
input() { generate image 700 >picture.ppm; }
workload() { exec "$1" <picture.ppm; }
