# shellcheck shell=sh disable=SC2034,SC2154
# Reading a large build file and planning its build, in C++: strings, hash tables and a graph.
package=ninja-build
executable=ninja
configure() { rm src/*test.cc src/*bench.cc src/*win32.cc src/*.in.cc src/browse.cc; }
build() { CPPFLAGS=-DNDEBUG LINKER=$CXX link src/*.cc; }
input() { generate manifest 20000 >build.ninja; }
workload() { exec "$1" -t commands; }
