#!/bin/sh
# `mlcc tune` with the build systems and the kinds of output that projects have.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
one_stage=yes

(
    claim 'a Makefile that assigns CC, makes an archive and strips its program'
    project
    cat >Makefile <<'END'
CC = gcc
app: main.o libkernel.a
	$(CC) -s -pthread -o $@ main.o -L. -lkernel
libkernel.a: kernel.o rare.o
	ar rc $@ $^
%.o: %.c
	$(CC) -O2 -Wall -Werror -c $<
END
    tune --lto
    won
    not sh -c 'nm app 2>/dev/null | grep -q main'
    cloned 'make CC=mlcc' app
)
(
    claim 'one command that compiles and links everything'
    project
    tune --build 'cc -O2 -pthread main.c kernel.c rare.c -o app'
    won
    cloned 'mlcc -O2 -pthread main.c kernel.c rare.c -o app' app
)
(
    claim 'a build that moves its objects, and so needs its sources touched'
    project
    # shellcheck disable=SC2016 # make expands these
    printf '%%.o: %%.c\n\t%s\n' '$(CC) $(CFLAGS) -c $< -o $@.new && mv $@.new $@' >>Makefile
    touch -d 2001-01-01 ./*.[ch]
    tune --no-pgo
    won
    is "$(date -r kernel.c +%Y)" 2001
)
(
    claim 'a build that cannot tell what is out of date needs --clean'
    project
    build='[ -f done ] || { cc -O2 -pthread *.c -o app && touch done; }'
    refused 'give --clean CMD' --build "$build" --run ./app
    [ ! -e app ] || cmp app "$top/plain/app"
    tune --build "$build" --clean 'rm -f done'
    won
)
(
    claim 'CMake and Ninja, with a shared library, from a build folder outside the sources'
    project
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(app C)
add_library(kernel SHARED kernel.c rare.c)
add_executable(app main.c)
target_link_libraries(app kernel pthread)
END
    configure='cmake -G Ninja -DCMAKE_C_COMPILER=mlcc -DCMAKE_C_FLAGS=-O2'
    $configure -B "$top/out-of-tree"
    ninja -C "$top/out-of-tree"
    (cd "$top/out-of-tree" && tune --build ninja)
    won
    ninja -C "$top/out-of-tree" | grep -q 'no work to do'
    grep -q '^kernel.c' mlcc.plan
    cloned "$configure -B build && ninja -C build"
    # The library has its source's path in an assertion, so only the code can be the same.
    is "$(code_of "$top/a/deeper/clone/build/libkernel.so" total)" \
        "$(code_of "$top/out-of-tree/libkernel.so" total)"
    is "$(MLCC_DIR=$top/empty count profiles_stale)" 0
)
(
    claim 'autotools and libtool, with a shared and a static library, configured for gcc'
    project
    rm Makefile
    printf '%s\n' 'AC_INIT([app], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC LT_INIT \
        'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    printf '%s\n' 'lib_LTLIBRARIES = libkernel.la' 'libkernel_la_SOURCES = kernel.c rare.c' \
        'bin_PROGRAMS = app' 'app_SOURCES = main.c' 'app_LDADD = libkernel.la -lpthread' >Makefile.am
    autoreconf -i
    ./configure CFLAGS=-O2
    make
    tune
    won
    cp .libs/libkernel.so "$top/tuned.so"
    make clean
    MLCC_DIR=$top/empty make CC=mlcc
    cmp .libs/libkernel.so "$top/tuned.so"
    is "$(MLCC_DIR=$top/empty count profiles_stale)" 0
)
finish
