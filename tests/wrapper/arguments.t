#!/bin/sh
# Reading the command line.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

(
    claim 'one call can compile several sources, or compile and link'
    plan "loops.c:sum = $unroll"
    same -O2 -c loops.c main.c
    changed loops.o sum
    kept loops.o scale
    identical main.o
    same -O2 -Wall main.c loops.c -o app -lm
    changed app sum
    is "$(../wrapped/app)" "$(../plain/app)"
    is "$(count compiles)" 4
    is "$(count fallbacks)" 0
)
(
    claim 'static functions of one name in two sources of a call are told apart'
    sed 's/^int sum/__attribute__((used)) static int sum/; /^#include/d; /^void scale/,$d' loops.c >one.c
    cp one.c two.c
    plan "two.c:sum = $unroll"
    same -O2 -c one.c two.c
    kept one.o sum
    changed two.o sum
)
(
    claim 'sources mix with assembly, objects and a linker warning'
    unroll_all
    cc -S main.c
    echo 'char *mktemp(char *); char *name(char *s) { return mktemp(s); }' >old.c
    cc -c old.c
    same -O2 main.s loops.c old.o -o app
    has ../wrapped.err 'is dangerous'
    changed app sum
)
(
    claim 'an option'"'"'s value is neither a source nor an option'
    unroll_all
    : >extra.c
    same -O2 -c loops.c -include extra.c -MD -MT main.c --param max-inline-insns-auto=9 -I -O0
    changed loops.o sum
    is "$(count compiles)" 1
    same -O2 main.c loops.c -Xlinker -E -o app
    changed app sum
)
(
    claim 'joined and long spellings mean the same'
    unroll_all
    same -O2 -c -xc loops.c -ojoined.o -MD -MFjoined.d
    changed joined.o sum
    identical joined.d
    same --optimize=2 --compile loops.c --output=long.o
    changed long.o sum
)
(
    claim 'response files are read as the compiler reads them'
    unroll_all
    cp loops.c 'a b.c'
    printf '%s\r\n' "-c 'a b.c'" @inner >outer
    printf '%s\n' '-O2 -DQUOTED="\"x y\"" -o out\ put.o' >inner
    same @outer
    changed 'out put.o' sum
)
(
    claim 'a response file that is missing, endless or a pipe is left to the compiler'
    echo @self >self
    passes bad_arguments -O2 -c loops.c @missing
    passes bad_arguments -O2 -c loops.c @self
    script show "cat \"\${1#@}\""
    is "$(echo unread | mlcc show @/dev/stdin)" unread
)
(
    claim 'tens of thousands of arguments are no trouble'
    unroll_all
    seq -f '-l%g' 6000 >many
    # shellcheck disable=SC2046 # one word a line
    mlcc -O2 -c loops.c $(seq -f '-l%g' 15000) @many
    is "$(flags_of loops.c sum)" "$unroll"
)
(
    claim 'a command that only fits without additions runs plainly'
    unroll_all
    on_attempt 'echo "Argument list too long" >&2; exit 126'
    cc -O2 -c loops.c -o want.o
    is "$(status_of mlcc flaky -O2 -c loops.c)" 0
    cmp want.o loops.o
    not test -s "$top/err"
)
(
    claim 'any bytes in a name survive, and the records stay readable'
    unroll_all
    # shellcheck disable=SC2016 # the dollar is part of the name
    for name in 'a b' 'q"u'"'"'o' '$x#%41' "$(printf 'new\nline\ttab')" "$(printf 'bad\377')"; do
        cp loops.c "$name.c"
        cp loops.h "$name.h"
        same -O2 -c "$name.c" main.c -include loops.h
        changed "$name.o" sum
        mlcc -O2 -c "$name.c"
        is "$(flags_of "$name.o" sum)" "$unroll"
    done
    same -O2 -c loops.c ''
    mlcc doctor
)
(
    claim 'additions are never taken for a file or a value'
    unroll_all
    same -O2 -c -- loops.c
    same -O2 -c loops.c -I
    same -O2 -c loops.c -x
)
(
    only gcc
    claim 'the compiler can be named, set, linked to or left out, but is never read from CC'
    unroll_all
    script spy "echo called >'$top/called'; exec $REAL_CC \"\$@\""
    CC=spy mlcc -O2 -c loops.c -o bare.o
    not test -e "$top/called"
    mlcc gcc -O2 -c loops.c -o named.o
    mlcc "$(command -v gcc)" -O2 -c loops.c -o path.o
    MLCC_COMPILER=spy mlcc -O2 -c loops.c -o set.o
    test -e "$top/called"
    mkdir links
    ln -s "$build/bin/mlcc" links/gcc
    PATH=$PWD/links:$PATH gcc -O2 -c loops.c -o link.o
    PATH=$PWD/links:$PATH mlcc "$PWD/links/gcc" -O2 -c loops.c -o both.o
    for object in named path set link both; do cmp bare.o $object.o; done
    is "$(count units_changed)" 6
    is "$(MLCC_COMPILER=gcc mlc++ --version)" "$(g++ --version)"
)
(
    claim 'an input that is executable is not taken for the compiler'
    cp loops.c loops.cpp
    chmod +x loops.c loops.cpp
    same ./loops.c -O2 -c
    same ./loops.cpp -O2 -c
    is "$(count compiles)" 2
)
(
    claim 'a missing compiler is named'
    is "$(status_of mlcc gcc-999 -c loops.c)" 127
    has "$top/err" "cannot find the compiler 'gcc-999'"
)
(
    claim 'a compiler that calls mlcc back does not loop'
    unroll_all
    script cc 'exec mlcc "$@"'
    timeout 60 mlcc -O2 -c loops.c
    is "$(flags_of loops.c sum)" "$unroll"
    timeout 60 mlcc --version
    MLCC_PREFIX=mlcc timeout 60 mlcc gcc -O2 -c main.c
)
(
    only clang
    claim "Clang's options with a value hide neither a source nor a level"
    unroll_all
    same -O2 -target "$(cc -dumpmachine)" -c loops.c
    changed loops.o sum
    passes unknown_options -O2 -Xclang -O0 -c loops.c
    same -O2 -Werror -c -- loops.c
    all_identical
)
(
    claim "a command that all but fills the kernel's limit still compiles"
    unroll_all
    cc -O2 -c loops.c -o want.o
    # The environment counts too, and a quarter of the stack is all that both may take.
    # shellcheck disable=SC2016 # for the inner shell
    fits() { prlimit --stack=1048576 sh -c 'A=$(printf "%0${1}d" 0); B=$A; export A B; shift; exec "$@"' - "$@"; }
    low=100000 high=131072
    while [ $((high - low)) -gt 16 ]; do
        middle=$(((low + high) / 2))
        if fits $middle cc -O2 -c loops.c 2>/dev/null; then low=$middle; else high=$middle; fi
    done
    rm -f loops.o
    is "$(status_of fits $((low - 32)) mlcc -O2 -c loops.c)" 0
    not test -s "$top/err"
    test -s loops.o
    # With GCC there is no room for the longer commands that mlcc runs, which counts as a fall-back.
    # Clang needs less room than GCC's driver, and leaves enough for the plugin.
    ! is_gcc || cmp want.o loops.o
    ! is_gcc || is "$(count fallbacks)" 1
)
(
    claim 'a response file that compilers read differently is left to the compiler'
    unroll_all
    printf '\357\273\277-O0\n' >marked
    passes bad_arguments -O2 -c loops.c @marked
    for word in "'-DA=b\\c'" '"-DA=b\c"' "$(printf -- '-DA=b\\\nc')"; do
        printf '%s\n' "$word" >escaped
        passes bad_arguments -O2 -w -c loops.c @escaped
    done
)
finish
