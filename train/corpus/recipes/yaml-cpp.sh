# shellcheck shell=sh disable=SC2034,SC2154
# YAML loaded into a tree and written again, in C++: streams, containers and shared pointers.
package=yaml-cpp
executable=driver
configure() { add_driver; }
build() { CPPFLAGS='-Iinclude -DNDEBUG' LINKER=$CXX link driver.cc src/*.cpp; }
input() { generate yaml 4000 >records; }
workload() { exec "$1" <records; }
