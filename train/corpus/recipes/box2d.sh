# shellcheck shell=sh disable=SC2034,SC2154
# Rigid bodies that fall and pile up, in C++: small vectors of floats, and a constraint solver.
package=box2d
executable=driver
configure() { add_driver; }
build() { CPPFLAGS='-Iinclude -Isrc -DNDEBUG' LINKER=$CXX link driver.cc src/*/*.cpp; }
input() { generate floats 600 >sizes; }
workload() { exec "$1" <sizes; }
