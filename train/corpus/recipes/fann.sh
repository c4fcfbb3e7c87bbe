# shellcheck shell=sh disable=SC2034,SC2154
# Training a small neural network by back-propagation.
package=libfann
executable=driver
configure() { add_driver; }
build() { CPPFLAGS='-Isrc/include -w' link driver.c src/floatfann.c; }
input() { generate floats 32000 >examples; }
workload() { exec "$1" <examples; }
