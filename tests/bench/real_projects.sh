# shellcheck shell=sh disable=SC2154,SC2034
# Four projects, each built unedited with its own build files, at -O2 and -j2, as a user would. Follows lib.sh.

real_projects='zlib lame cmark lua'

# Each builds with the compiler $1 in the current folder, and then runs the project's own tests.
build_zlib() { CC=$1 CFLAGS=-O2 ./configure && make -j2; }
test_zlib() { make check; }

# With GCC 10 or later, its configure script adds no -O of its own.
build_lame() { CC=$1 CFLAGS=-O2 ./configure && make -j2; }
test_lame() { make test; }

build_cmark() {
    if [ "$1" = mlcc ]; then set -- -DCMAKE_C_COMPILER="${MLCC_COMPILER:-cc}" --toolchain "$prefix/share/mlcc/toolchain.cmake"; else set --; fi
    cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo "$@" && ninja -C build -j2
}
test_cmark() { ctest --test-dir build --no-tests=error; }

build_lua() { make -j2 CC="$1"; }
test_lua() { make test; }

# build PROGRAM COMPILER: prints a checksum of the workload's output.
build() {
    cd "$work" || exit
    quietly corpus unpack "$1" "$BENCH_WORK" "$tree"
    cd "$tree" || exit
    quietly "build_$1" "$2"
    quietly "test_$1"
    corpus run "$1" "$BENCH_WORK" "$tree/$(corpus executable "$1")" >"$work/result"
    cksum <"$work/result"
}
