#!/bin/sh
# What consent alone gives a build: LTO, local binding and trimming, in each build system.
# shellcheck disable=SC2154,SC2016
. "$(dirname "$0")/../lib.sh"
with_each_compiler

linkers='bfd gold lld mold'

got() {
    is "$(mlcc explain --json "$1" | jq -r '[.flags[] | select(test("allocator|huge") | not)] | join(" ")')" "$2"
}

exports() {
    nm -D --defined-only "$1" | cut -d ' ' -f 2- | sort
}

# calls FILE FUNCTION: what that function calls or jumps to.
calls() {
    objdump -d --no-show-raw-insn --disassemble="$2" "$1" | sed -n 's/.*\(call\|jmp\).*<\([^+]*\)>$/\2/p' | sort -u | tr '\n' ' '
}

write_library() {
    rm ./*.[ch]
    echo 'int near(int x) { return x + 1; } int far(int), hook(int), known(int);
        int api(int x) { return near(x) * far(x) + hook(x) + known(x); }
        void *address(void) { return (void *)known; }' >api.c
    echo 'int far(int x) { return 3 * x; } int known(int x) { return x; }' >far.c
    echo '__attribute__((weak)) int hook(int x) { return -x; }' >hook.c
    echo 'int api(int), known(int), printf(const char *, ...); void *address(void); int hook(int x) { return 100 * x; }
        int main(void) { printf("%d %d", api(2), address() == (void *)known); }' >"$top/user.c"
}

(
    claim "a library calls its own functions directly, and keeps its exports, addresses and hooks"
    needs ld.gold ld.lld mold
    write_library
    cc -O2 -fPIC -shared api.c far.c hook.c -o plain.so
    export MLCC_ALLOW=bind-local
    mlcc -O2 -fPIC -c api.c far.c hook.c
    cc -fno-pie -no-pie "$top/user.c" ./plain.so -o user
    is "$(./user)" '220 1'
    exports plain.so >"$top/exports"
    for linker in $linkers; do
        mlcc -fuse-ld="$linker" -shared api.o far.o hook.o -o plain.so
        got plain.so -fbind-local
        is "$(./user)" '220 1'
        exports plain.so | grep -v ' _\|etext\|end$\|edata' >"$top/now"
        diff "$top/exports" "$top/now"
        calls plain.so api >"$top/calls"
        grep -w far "$top/calls"
        not grep 'near\|far@' "$top/calls"
    done
    export MLCC_ALLOW=all
    mlcc -O2 -fPIC -c api.c far.c hook.c
    mlcc -shared api.o far.o hook.o -o plain.so
    got plain.so '-flto -fbind-local'
    is "$(./user)" '220 1'
    calls plain.so api >"$top/calls"
    not grep -w far "$top/calls"
)
(
    claim 'LTO needs no plan, takes the same members from an archive under mold, and leaves secrets out'
    needs mold
    rm ./*.[ch]
    echo 'int part(int), compare(const char *, const char *); int main(int n, char **v) { return part(n) - 3 + compare(*v, *v); }' >main.c
    echo 'int part(int x) { return 3 * x; }' >part.c
    echo 'void _exit(int); __attribute__((constructor)) static void unwanted(void) { _exit(9); }' >unused.c
    echo 'int compare(const char *a, const char *b) { int d = 0; for (int i = 0; i < 2; i++) d |= a[i] ^ b[i];
        __asm__("" : "+r"(d)); return d; }' >secret.c
    echo 'allow = lto' >mlcc.conf
    for source in *.c; do mlcc -O2 -c "$source"; done
    ar rcs libparts.a unused.o part.o secret.o
    for linker in bfd mold; do
        mlcc -fuse-ld=$linker main.o libparts.a -o app
        ./app
        got app -flto
        is "$(calls app main)" 'compare '
    done
    is "$(mlcc explain --json part.c | jq -r .mode) $(count fallbacks)" 'lto 0'
)
(
    claim 'a file with a math function that could be folded keeps its result, and is trimmed even if it stays out of LTO'
    echo 'double cbrt(double); int printf(const char *, ...); void unused(void) { printf("unused"); }
        static double root(int i) { return cbrt(i + 20.0); }
        int main(void) { for (int i = 0; i < 9; i++) printf("%a ", root(i)); }' >roots.c
    for level in -O2 -Os; do
        cc $level roots.c -lm -o plain
        MLCC_ALLOW=all mlcc $level -c roots.c
        MLCC_ALLOW=all mlcc $level roots.o -lm -o app
        is "$(./app) $(count fallbacks)" "$(./plain) 0"
    done
    nm app >symbols
    not grep -w unused symbols
)
(
    claim 'an exported inline destructor stays as it is, and its file stays in LTO'
    rm ./*.[ch]
    echo 'struct writer { virtual ~writer() {} virtual int write(); }; int writer::write() { return 1; }
        inline int &count() { static int n; return n; } int *counter() { return &count(); }
        __attribute__((visibility("hidden"))) int twice(int); int api(int x) { return twice(x) + 1; }' >api.cc
    echo '__attribute__((visibility("hidden"))) int twice(int x) { return 2 * x; }' >twice.cc
    MLCC_ALLOW=lto mlcc cc -O2 -fPIC -c api.cc twice.cc
    cc -shared api.o twice.o -lstdc++ -o plain.so
    mlcc cc -shared api.o twice.o -lstdc++ -o lib.so
    exports plain.so | grep -q 'W _ZN6writerD2Ev\|W _ZN6writerD0Ev'
    is "$(exports lib.so)" "$(exports plain.so)"
    is "$(mlcc explain --json lib.so | jq -c '[.files[].left_out]') $(calls lib.so _Z3apii)" '[null,null] '
)
(
    claim 'trimming drops what nothing uses, keeps named sections and distinct addresses, and is only for size'
    needs ld.gold ld.lld mold
    rm ./*.[ch]
    echo 'const char unused_table[4000] = {1}; int unused(int i) { return unused_table[i]; }
        int one(int x) { return x * 7 + 1; } int other(int x) { return x * 7 + 1; }
        __attribute__((section("entries"), used)) static int entry = 5;' >parts.c
    echo 'int one(int), other(int); extern int __start_entries[]; int (*volatile both[])(int) = {one, other};
        int main(void) { return both[0] == both[1] || *__start_entries != 5; }' >main.c
    export MLCC_ALLOW=trim,allocator
    mlcc -Os -c main.c parts.c
    for linker in $linkers; do
        mlcc -fuse-ld="$linker" main.o parts.o -o app
        ./app
        is "$(mlcc explain --json app | jq -c .flags)" '["-ftrim"]'
        nm app >"$top/symbols"
        not grep unused "$top/symbols"
    done
    MLCC_ALLOW=trim mlcc -O2 main.c parts.c -o app
    nm app | grep -q unused_table
)
(
    only gcc
    claim 'the passes for size act under LTO'
    [ "$(uname -m)" = x86_64 ] || skip 'the passes are for x86-64'
    plan '* = -flto' '*:* = -fmachine-outline'
    {
        echo 'void stir(unsigned *); unsigned mix(unsigned *v) {'
        for _ in 1 2 3 4; do echo 'v[0] = (v[1] ^ v[2] >> 3) * 77 + v[3]; v[1] += v[0] & 1020; stir(v);'; done
        echo 'return v[0] + v[1]; }'
    } >parts.c
    echo 'unsigned mix(unsigned *), v[4] = {1, 2, 3, 4}; __attribute__((noipa)) void stir(unsigned *p) { p[2] *= 5; }
        int main(void) { return mix(v) == 0; }' >main.c
    mlcc -Os -c main.c parts.c
    mlcc main.o parts.o -o app
    ./app
    got app -flto
    test "$(objdump -d app | grep -c '$0x4d,')" -lt 4
)
(
    only gcc
    claim 'one word reaches the links of libtool, CMake, Meson and mlcc exec'
    needs autoreconf libtoolize cmake ninja meson
    needs_plain_build
    write_library
    cp "$top/user.c" user.c
    echo 'allow = all' >mlcc.conf
    printf '%s\n' 'all: libapi.so' 'CFLAGS = -O2 -fPIC' 'libapi.so: api.o far.o hook.o ; cc -shared $^ -o $@' >Makefile
    mlcc exec make
    got libapi.so '-flto -fbind-local'
    rm Makefile ./*.o
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(p C)' 'add_library(api SHARED api.c far.c hook.c)' >CMakeLists.txt
    cmake -G Ninja -B "$top/outside" -DCMAKE_BUILD_TYPE=Release --toolchain "$build/share/mlcc/toolchain.cmake"
    ninja -C "$top/outside"
    got "$top/outside/libapi.so" '-flto -fbind-local'
    printf '%s\n' "project('p', 'c')" "shared_library('api', 'api.c', 'far.c', 'hook.c')" >meson.build
    CC=mlcc meson setup --buildtype=release out
    ninja -C out
    got out/libapi.so '-flto -fbind-local'
    needs libtool
    for source in api far hook user; do libtool --tag=CC --mode=compile mlcc -O2 -c $source.c; done
    libtool --tag=CC --mode=link mlcc -o libapi.la api.lo far.lo hook.lo -rpath /nowhere
    echo 'link user = -fallocator=mimalloc' >mlcc.plan
    libtool --tag=CC --mode=link mlcc -o user user.o libapi.la
    is "$(./user) $(count fallbacks)" '220 1 0'
    readelf -d .libs/user | grep -q mimalloc
)
finish
