#!/bin/sh
# The inlined paths of calls into glibc give what the calls do; see docs/internals/libc-calls.md.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

copy_calls() {
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
    cp "$tests"/plugins/libc_calls/* .
}

inline_all() {
    copy_calls
    plan '*:* = -finline-libc -finline-copies -finline-stdio'
    export MLCC_EFFORT=quick
}

inlined_in() {
    mlcc explain --json "$1" | jq -r '.functions[] | select(any(.flags[]; test("-finline-(libc|copies|stdio)"))) | .name' | sort | xargs
}

(
    claim 'on random inputs that end at an unmapped page, in two locales and with threads, the results are the same'
    inline_all
    needs localedef
    localedef -i de_DE -f ISO-8859-1 "$PWD/latin"
    same -O2 -Wall -Wextra -g -c calls.c
    is "$(inlined_in "$ran/calls.c")" 'are_equal classify compare compare_some copy copy_stream move'
    gcc -O1 -c driver.c
    for side in plain wrapped; do
        gcc driver.o "$top/$side/calls.o" -pthread -o $side
        LOCPATH=$PWD LC_ALL=latin ./$side 20000 >$side.out
    done
    cmp plain.out wrapped.out
    is "$(tail -n 1 wrapped.out | tail -c 7)" 600000
    # In Latin-1, 0xE4 is a letter whose capital is 0xC4.
    grep -aq '^8 1024 .* 228 196$' wrapped.out
)
(
    claim 'the common case makes no call'
    inline_all
    cat >spy.c <<'END'
#include <stdio.h>
long compare(const char *, const char *), copy_stream(FILE *, FILE *);
char *copy(char *, const char *, size_t);
static int calls;
int __wrap_strcmp(void) { return calls++; }
int __wrap_memcpy(void) { return calls++; }
int __real_getc(FILE *);
int __wrap_getc(FILE *file) { calls += 100; return __real_getc(file); }
int main(void) {
    char to[40], text[] = "1111111111111111111111111111111";
    compare("abc", "xyz"), copy(to, text, 16), printf("%d ", calls);
    compare("abc", "abd"), copy(to, text, 17), printf("%d ", calls);
    copy_stream(fmemopen(text, 31, "r"), fopen("/dev/null", "w")), printf("%d\n", calls);
}
END
    mlcc -O2 -c calls.c
    gcc spy.c calls.o -Wl,--wrap=strcmp,--wrap=memcpy,--wrap=getc -o spy
    is "$(./spy)" '0 2 202'
)
(
    claim 'a function that is not built in, or not from glibc, is left alone'
    inline_all
    mlcc -O2 -fno-builtin-strcmp -fno-builtin-memcpy -fno-builtin-getc -c calls.c
    is "$(inlined_in calls.c)" 'are_equal classify compare_some move'
    echo 'int strcmp(const char *, const char *); long compare(char *a, char *b) { return strcmp(a, b) + 1L; }' >bare.c
    same -O2 -c bare.c
    all_identical
)
(
    claim 'getc and putc are inlined only with consent, which a profile writes into the plan'
    copy_calls
    cat >count.c <<'END'
#include <stdio.h>
int main(void) { long lines = 0; for (int c; (c = getc(stdin)) != EOF;) lines += c == '\n'; printf("%ld\n", lines); }
END
    mlcc -O2 -c count.c
    is "$(inlined_in count.c)" ''
    MLCC_ALLOW=inline-stdio mlcc -O2 count.c -o count
    is "$(inlined_in count.c) $(seq 9999 | ./count)" 'main 9999'
    mlcc profile --allow inline-stdio --clean 'rm -f count' --build 'mlcc -O2 count.c -o count' --run 'seq 9999 | ./count'
    mlcc -O2 count.c -o count
    is "$(inlined_in count.c) $(seq 9999 | ./count)" 'main 9999'
)
(
    only gcc
    claim 'an exception from the call still reaches its handler, also under LTO'
    inline_all
    cat >throws.cc <<'END'
#include <cctype>
#include <cstdio>
static ssize_t read_once(void *done, char *to, size_t) { if ((*(int *)done)++) throw 7; to[0] = 'a', to[1] = '1', to[2] = 'b'; return 3; }
int main() {
    int done = 0, letters = 0;
    FILE *const file = fopencookie(&done, "r", {read_once, nullptr, nullptr, nullptr});
    try { for (;;) letters += std::isalpha(getc(file)) != 0; } catch (int thrown) { std::printf("%d %d\n", letters, thrown); }
}
END
    use g++
    for lto in '' -flto; do
        mlcc -O2 $lto throws.cc -o throws
        is "$(./throws)" '2 7'
        nm throws | grep -q __libc_single_threaded
        nm throws | grep -q __ctype_b_loc
    done
    is "$(count fallbacks)" 0
)
finish
