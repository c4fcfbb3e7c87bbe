# shellcheck shell=sh disable=SC2034,SC2154
# Formulas compiled to bytecode and evaluated, in C++: tokens, strings and small vectors.
package=muparser
executable=driver
configure() { add_driver && rm src/muParserDLL.cpp src/muParserInt.cpp src/muParserTest.cpp; }
build() { CPPFLAGS='-Iinclude -DNDEBUG' LINKER=$CXX link driver.cc src/*.cpp; }
workload() { exec "$1"; }
