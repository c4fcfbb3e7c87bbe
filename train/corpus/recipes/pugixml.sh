# shellcheck shell=sh disable=SC2034,SC2154
# XML parsed in place, searched with XPath and printed again, in C++.
package=pugixml
executable=driver
configure() { add_driver; }
build() { CPPFLAGS='-Isrc -DNDEBUG' LINKER=$CXX link driver.cc src/pugixml.cpp; }
input() { generate xml 4000 >records; }
workload() { exec "$1" <records; }
