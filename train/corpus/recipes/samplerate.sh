# shellcheck shell=sh disable=SC2034,SC2154
# Sample rate conversion: sinc filters in floating point.
package=libsamplerate
executable=driver
configure() { configure_cmake -DBUILD_TESTING=OFF && add_driver; }
build() { CPPFLAGS='-DHAVE_CONFIG_H -Ibuild -Iinclude' link driver.c src/*.c; }
input() { generate audio 170000 >music; }
workload() { exec "$1" <music; }
