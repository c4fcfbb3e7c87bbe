# shellcheck shell=sh disable=SC2034,SC2154
# Linear classifiers on sparse examples, by coordinate descent and by Newton's method.
package=liblinear
executable=driver
configure() { add_driver; }
build() { CPPFLAGS=-I. LINKER=$CXX link driver.c linear.cpp tron.cpp; }
input() { generate floats 400000 >examples; }
workload() { exec "$1" <examples; }
