# shellcheck shell=sh disable=SC2034,SC2154
# JSON parsed, copied, compared and printed: hash tables and UTF-8.
package=jansson
executable=driver
configure() { configure_cmake -DJANSSON_BUILD_DOCS=OFF && add_driver; }
build() { CPPFLAGS='-DHAVE_CONFIG_H -Ibuild/include -Ibuild/private_include' link driver.c src/*.c; }
input() { generate json 4000 >records; }
workload() { exec "$1" <records; }
