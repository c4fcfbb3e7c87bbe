#!/bin/sh
# mlcc under make, CMake, libtool and bear.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

cmake_project() {
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(app C)
include(CheckIncludeFile)
check_include_file(stdio.h HAVE_STDIO)
add_executable(app main.c loops.c)
END
    plan "loops.c:sum = $unroll"
}

configure() {
    cmake -G Ninja -B out --toolchain "$build/share/mlcc/toolchain.cmake" \
        -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
}

(
    claim 'a Makefile that assigns CC never calls mlcc, and stats and doctor say so'
    printf 'CC = gcc\nCFLAGS = -O2\nmain: main.o loops.o\n' >Makefile
    CC=mlcc make
    mlcc stats >report
    has report 'mlcc exec make'
    mlcc doctor >report
    has report 'has not been called'
    make -B -j2 CC=mlcc
    is "$(count compiles)" 2
    is "$(count passed_through.link)" 1
)
(
    claim 'the toolchain file keeps the real compiler and a usable compilation database'
    cmake_project
    configure
    mlcc stats --zero
    cmake --build out
    is "$(out/app)" 2998000
    is "$(flags_of loops.c sum)" "$unroll"
    is "$(count compiles)" 2
    is "$(count passed_through.link)" 1
    not grep mlcc out/compile_commands.json
    not grep 'CMAKE_C_COMPILER:.*mlcc' out/CMakeCache.txt
)
(
    only gcc
    claim 'it chains to another toolchain file, in front of that one'"'"'s launcher, with LTO'
    cmake_project
    printf 'set(CMAKE_C_COMPILER gcc)\nset(CMAKE_C_FLAGS_INIT -DCHAINED)\nset(CMAKE_C_COMPILER_LAUNCHER ccache)\n' >own.cmake
    printf '#ifndef CHAINED\n#error\n#endif\n' >>loops.c
    configure -DMLCC_CHAIN_TOOLCHAIN_FILE=own.cmake -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
    cmake --build out -v >commands
    has commands 'bin/mlcc ccache /'
    is "$(out/app)" 2998000
    is "$(count lto_links)" 1
    is "$(count fallbacks)" 0
    rm -r out
    not configure -DMLCC_CHAIN_TOOLCHAIN_FILE=missing.cmake
)
(
    claim 'bear captures one usable entry for each source'
    unroll_all
    printf 'CFLAGS = -O2\nmain: main.o loops.o\n' >Makefile
    CC=mlcc bear -- make
    is "$(jq -r '[.[].file] | sort | join(" ")' compile_commands.json)" "$PWD/loops.c $PWD/main.c"
    rm loops.o
    jq -r '.[].arguments | @sh' compile_commands.json | sh -e
    code_of loops.o sum
    CC=$build/bin/mlcc bear -- make -B
    is "$(jq -r '[.[].file] | sort | join(" ")' compile_commands.json)" "$PWD/loops.c $PWD/main.c"
    not grep -e fplugin compile_commands.json
)
(
    only gcc
    claim 'one source built twice gets separate decisions and feedback'
    unroll_all
    mlcc -O2 -c loops.c -o static.o
    mlcc -O2 -fPIC -DPIC -fno-unroll-loops -c loops.c -o shared.o
    is "$(flags_of static.o sum)" "$unroll"
    is "$(flags_of shared.o sum)" -fvect-cost-model=dynamic
    is "$(grep -c kind=build "$MLCC_DIR/feedback/inbox")" 2
    is "$(count function_hits)" 0
)
(
    only gcc
    claim 'libtool configured with mlcc finds what the plain compiler does, and builds both kinds of object'
    plan "loops.c:sum = $unroll"
    printf '%s\n' 'AC_INIT([app], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC LT_INIT 'AC_CHECK_FUNCS([memmem nowhere])' \
        'AC_CONFIG_HEADERS([config.h])' 'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    printf '%s\n' 'lib_LTLIBRARIES = libloops.la' 'libloops_la_SOURCES = loops.c' >Makefile.am
    autoreconf -i
    CC=cc ./configure | sed 's/\bcc\b/mlcc/g' >"$top/want"
    mv config.h "$top/config.h"
    CC=mlcc ./configure | diff "$top/want" -
    cmp config.h "$top/config.h"
    not test -e "$MLCC_DIR/feedback"
    make
    is "$(flags_of loops.o sum) $(flags_of .libs/loops.o sum)" "$unroll $unroll"
    is "$(count compiles) $(count fallbacks)" '2 0'
)
finish
