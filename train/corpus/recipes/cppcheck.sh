# shellcheck shell=sh disable=SC2034,SC2154
# A static analyser, in C++: linked lists of tokens, with strings and lists of values.
package=cppcheck
executable=cppcheck
build() { make cppcheck CXX="$CXX" CXXFLAGS="${CXXFLAGS:-$CFLAGS} -std=c++11 -DNDEBUG -w" FILESDIR=.; }
input() {
    tar -xf "$(upstream_tarball "$package")" --strip-components=1 --no-same-owner --wildcards '*/cfg/std.cfg'
    cp "$here/inputs/generate.c" "$here"/kernels/*.[ch] .
}
workload() { exec "$1" --enable=all --quiet --debug-normal ./*.c 2>&1; }
