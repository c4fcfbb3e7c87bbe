# shellcheck shell=sh disable=SC2034,SC2154
# JSON parsed, copied and written, in C++: maps and strings.
package=libjsoncpp
executable=driver
configure() { add_driver; }
build() { CPPFLAGS='-Iinclude -DNDEBUG' LINKER=$CXX link driver.cc src/lib_json/*.cpp; }
input() { generate json 20000 >records; }
workload() { exec "$1" <records; }
