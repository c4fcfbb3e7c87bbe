# shellcheck shell=sh disable=SC2034,SC2154
# Fast LZ77 in C++, and back.
package=snappy
executable=driver
configure() {
    configure_cmake -DSNAPPY_BUILD_TESTS=OFF -DSNAPPY_BUILD_BENCHMARKS=OFF
    add_driver
}
build() {
    CPPFLAGS='-I. -Ibuild -DHAVE_CONFIG_H -DNDEBUG' LINKER=$CXX link driver.c snappy.cc snappy-c.cc \
        snappy-sinksource.cc snappy-stubs-internal.cc
}
input() { generate text 2000000 >listing; }
workload() { exec "$1" <listing; }
