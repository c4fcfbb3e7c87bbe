#!/bin/sh
# LTO that a plan asks for leaves a program bound as the plain build is.
# shellcheck disable=SC2154,SC2016
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
with_each_compiler

# GCC cannot use lld for LTO.
linkers='bfd gold'
is_gcc || linkers='bfd gold lld'

# Every case links twice.c, which needs no care, and so shows that the other files still get LTO.
start() {
    rm ./*.[ch]
    plan '*:* = none' 'options = -O2' 'options = -O2 -fPIC' '* = -flto'
    echo '__attribute__((visibility("hidden"))) int twice(int x) { return 2 * x; }' >twice.c
    echo 'int twice(int); int printf(const char *, ...); int result(void);
        int main(int n, char **v) { printf("%d", twice(n) / 2 * result()); return !v; }' >main.c
}

# compile OPTIONS...: all sources, with mlcc here and with the plain compiler in plain/.
compile() {
    mkdir -p plain
    for source in *.c *.cc; do
        [ -f "$source" ] || continue
        mlcc cc -O2 "$@" -c "$source"
        cc -O2 "$@" -c "$source" -o "plain/${source%.*}.o"
    done
}

both() {
    sh -ec "$1"
    (cd plain && sh -ec "$1")
}

# The dynamic symbols that a file defines, but for copies of system data, and the libraries it needs.
interface() {
    nm -D --defined-only "$1" | cut -d ' ' -f 2- | sed '/@GLIBC/d' | sort
    readelf -d "$1" | grep NEEDED || true
}

# link_both OUTPUT ARGUMENTS...
link_both() {
    needs "ld.$linker"
    (cd plain && cc "-fuse-ld=$linker" -o "$@")
    mlcc cc "-fuse-ld=$linker" -o "$@" 2>"$top/err"
    is "$(cat "$top/err")" ''
    is "$(interface "$1")" "$(interface "plain/$1")"
}

inlined() {
    objdump -d "$1" >"$top/code"
    not grep -q '<twice>$' "$top/code"
}

# runs_alike OUTPUT ARGUMENTS...: with each linker, app has LTO and prints what the plain one does.
runs_alike() {
    expected=$1
    shift
    for linker in $(linkers_to_try); do
        link_both app main.o twice.o "$@"
        is "$(plain/app)" "$expected"
        is "$(./app)" "$expected"
        inlined app
    done
}

# Each case takes the next linker in turn, unless it sets every_linker.
linkers_to_try() {
    # shellcheck disable=SC2086 # a list
    set -- $linkers
    [ -n "${every_linker:-}" ] || { shift $(($(wc -l <"$scratch/claims") % $#)) && set -- "$1"; }
    echo "$@"
}

# left_out FILE REASON
left_out() {
    mlcc explain "$1" >"$top/out"
    has "$top/out" 'left it out of LTO'
    has "$top/out" "$2"
    [ "$2" = 'its object was changed' ] || not grep 'has been rebuilt' "$top/out"
}

linked() {
    mlcc explain --json "$1" | jq -c '[.flags, .origin, [.files[] | select(.left_out) | .file], .stale]'
}

write_wrapper() {
    echo 'int limit(void) { return 1; }' >limit.c
    echo 'int limit(void); int result(void) { return limit(); }' >result.c
    echo 'int __real_limit(void); int __wrap_limit(void) { return __real_limit() + 40; }' >wrapper.c
}

(
    claim '--wrap holds however it is spelt, and explain follows the latest link'
    start
    write_wrapper
    compile
    every_linker=yes runs_alike 41 result.o limit.o wrapper.o -Wl,--wrap=limit
    left_out limit.c 'it defines limit, which the link wraps'
    runs_alike 1 result.o limit.o
    is "$(mlcc explain --json limit.c | jq .note)" null
    # With the wrapper in a library, only the option tells.
    echo 'int __wrap_limit(void) { return 7; }' | cc -shared -fPIC -xc - -o "$top/wrapper.so"
    echo '--wrap limit' >"$top/for-linker"
    echo "-Wl,@$top/for-linker" >"$top/for-driver"
    runs_alike 7 result.o limit.o "$top/wrapper.so" -Xlinker -wrap -Xlinker limit
    runs_alike 7 result.o limit.o "$top/wrapper.so" "@$top/for-driver"
    # Neither a link without mlcc, nor one call for everything, is any different.
    cc main.o twice.o result.o limit.o wrapper.o -Wl,--wrap=limit -o app
    is "$(./app)" 41
    same -O2 -MD main.c twice.c result.c limit.c wrapper.c -Wl,--wrap=limit -o app
    is "$("$top/wrapped/app")" 41
    identical app.d
    inlined "$top/wrapped/app"
    is "$(ls "$TMPDIR")" ''
)
(
    claim '--defsym and a linker script among the inputs still find and replace their symbols'
    start
    echo 'int limit(void) { return 1; }' >limit.c
    echo 'int other(void) { return 5; }' >other.c
    echo 'int third(void) { return 30; }' >third.c
    echo 'int limit(void), alias(void); int result(void) { return limit() + alias(); }' >result.c
    echo 'alias = third;' >"$top/alias.ld"
    compile
    runs_alike 35 result.o other.o third.o -Wl,--defsym=limit=other "$top/alias.ld"
    left_out other.c 'an option of the linker names'
)
(
    claim 'symbols that only assembly uses are kept'
    [ "$(uname -m)" = x86_64 ] || skip 'the assembly is for x86-64'
    start
    echo 'int first(void) { return 3; }' >first.c
    echo 'int second = 40;' >second.c
    printf '%s\n' '__asm__(".text; .globl jump; jump: jmp first");' >jump.c
    echo 'int jump(void); int result(void) { int x;
        __asm__("movl second(%%rip), %0" : "=r"(x)); return x + jump(); }' >result.c
    compile
    runs_alike 43 result.o jump.o first.o second.o
    left_out second.c 'it defines second'
)
(
    claim 'constructors, entries of named sections and weak definitions keep their order'
    start
    for n in 1 2 3; do
        echo "extern int trail; __attribute__((constructor)) static void run(void) { trail = trail * 10 + $n; }" >start$n.c
        echo "__attribute__((section(\"table\"))) int entry$n = $n;" >entry$n.c
    done
    echo '__attribute__((weak)) int choice(void) { return 7; }' >weak1.c
    echo '__attribute__((weak)) int choice(void) { return 8; }' >weak2.c
    echo 'volatile int trail; extern int __start_table[], __stop_table[]; int choice(void);
        int result(void) { for (int *e = __start_table; e < __stop_table; e++) trail = trail * 10 + *e;
        return trail * 10 + choice(); }' >result.c
    compile
    runs_alike 1231237 result.o start?.o entry?.o weak1.o weak2.o
    left_out start2.c 'runs before or after main'
    left_out entry2.c 'the section table'
    left_out weak1.c 'another file defines too'
)
(
    claim "C++ files stay in LTO despite <iostream>, unless they have constructors of their own"
    start
    echo '#include <iostream>
        extern "C" int result() { std::cout << 4; return 2; }' >result.cc
    for n in 1 2; do
        echo "extern \"C\" int putchar(int); int first$n = putchar('0' + $n);" >global$n.cc
    done
    compile
    runs_alike 1242 result.o global1.o global2.o -lstdc++
    left_out global1.cc 'runs before or after main'
    is "$(mlcc explain --json result.cc | jq .note)" null
)
(
    claim 'the same members are taken from archives, thin or not, and any toolchain can link them'
    start
    # Only the IR of result.c calls unused(), and only its machine code calls puts().
    printf '%s\n' 'int printf(const char *, ...), unused(void), part(void); volatile int n = 3;
        int result(void) { int t = 0; for (int i = 0; i < 3; i++) t += i;
        printf("x\n"); return t == 3 ? part() : unused(); }' >result.c
    echo 'int putchar(int); int unused(void) { return 0; }
        __attribute__((constructor)) static void run(void) { putchar(63); }' >unused.c
    echo 'int putchar(int); int puts(const char *s) { return putchar(*s + 1); }' >puts.c
    echo 'int part(void) { return 9; }' >a_member_with_a_long_name.c
    compile
    for kind in rcs rcsT; do
        both "rm -f libparts.a; ar $kind libparts.a unused.o puts.o a_member*.o"
        every_linker=yes runs_alike y9 result.o -L. -lparts
        objdump -d app >"$top/code"
        not grep '<part>$' "$top/code"
    done
    left_out puts.c "it replaces the library's puts"
    for other in gcc "$old_clang" clang-19 'gcc -fuse-ld=lld'; do
        if command -v "${other% *}" && command -v ld.lld; then
            $other main.o twice.o result.o libparts.a -o app
            is "$(./app)" y9
        fi
    done
)
(
    claim 'an archive with two members of one name is searched as before'
    start
    echo 'int result(void) { return 6; }' >result.c
    echo 'int spare(void) { return 0; }' >spare.c
    compile
    both 'mkdir a; cp spare.o a/result.o; ar qcs libparts.a a/result.o result.o'
    runs_alike 6 libparts.a
    left_out result.c 'several members of one name'
)
(
    claim 'what objcopy and a partial link did to objects holds, and stripping them costs no LTO'
    start
    write_wrapper
    echo 'int spare(void) { return 8; }' >spare.c
    compile -g
    both 'objcopy --redefine-sym limit=spare result.o; strip -g twice.o'
    runs_alike 8 result.o limit.o spare.o
    left_out result.c 'its object was changed'
    link_both part.o -r result.o spare.o
    runs_alike 8 part.o limit.o
)
(
    claim "a library keeps its exports and versions, and its functions and constants can be interposed"
    start
    echo 'int old(void) { return 1; } int new(void) { return 2; }
        __asm__(".symver old, api@V1"); __asm__(".symver new, api@@V2");' >versions.c
    echo 'int hook(void) { return 1; }' >hook.c
    echo 'const int step = 10;' >step.c
    echo 'int hook(void), twice(int); extern const int step; int result(void) { return twice(hook() + step); }' >result.c
    echo 'V1 { global: api; hook; step; result; local: *; }; V2 { global: api; } V1;' >"$top/versions"
    echo 'int printf(const char *, ...), result(void); int hook(void) { return 2; } const int step = 20;
        int main(void) { printf("%d", result()); }' >"$top/user.c"
    compile -fPIC
    for linker in $(linkers_to_try); do
        link_both libapi.so -shared versions.o hook.o step.o result.o twice.o "-Wl,--version-script=$top/versions"
        inlined libapi.so
        cc "$top/user.c" ./libapi.so -o user
        is "$(./user)" 44
    done
    left_out versions.c 'the symbol version api@'
    left_out step.c 'can be interposed'
)
(
    claim 'where only the comparison shows a lost export or library, just those files are left out'
    start
    echo '__attribute__((noinline)) inline int shared(int x) { return x * 3; }
        extern "C" { volatile int n = 2; int result() { return shared(n); } }' >result.cc
    echo 'double cos(double); __attribute__((visibility("hidden"))) double never(double x) { return cos(x); }' >never.c
    compile
    runs_alike 6 result.o never.o -rdynamic -Wl,--as-needed -lm
    nm -D app | grep -q _Z6sharedi
    readelf -d app | grep -q libm
)
(
    claim 'a link that cannot have LTO gives the plain program, and a failing one the plain errors'
    start
    echo 'int result(void) { return 6; }' >result.c
    compile
    echo 'SECTIONS { .mine : { *result.o(.text*) } } INSERT AFTER .text;' >script
    same main.o twice.o result.o -Wl,-T,script -o app
    all_identical
    left_out twice.c 'a linker script'
    same main.o twice.o -o app
    same main.o twice.o result.o -fno-lto -o app
    all_identical
    if is_gcc && command -v ld.lld; then
        same main.o twice.o result.o -fuse-ld=lld -o app
        all_identical
    fi
    script failing 'for word; do case $word in @*) ! grep -q flto=auto "${word#@}" || exit 1 ;; esac; done; exec cc "$@"'
    mlcc failing main.o twice.o result.o -o app
    is "$(./app) $(count lto_links) $(count fallbacks)" '6 0 1'
    for option in -fno-lto -gsplit-dwarf -Wa,--fatal-warnings; do
        same -O2 $option -c result.c
        readelf -S "$top/wrapped/result.o" >"$top/sections"
        not grep mlcc.lto "$top/sections"
    done
)
(
    only gcc
    claim 'a tune names the files that it left out of LTO, whether or not LTO wins'
    start
    rm mlcc.plan
    write_wrapper
    printf 'CFLAGS = -O2\napp: main.o twice.o result.o limit.o wrapper.o\n\t$(CC) $^ -Wl,--wrap=limit -o $@\n' >Makefile
    tune --stages lto --lto --objective size
    is "$(./app)" 41
    reported '.warnings[]' >"$top/out"
    has "$top/out" 'limit.c is left out of LTO in app: it defines limit, which the link wraps'
    not grep twice.c "$top/out"
)
(
    claim "a plan's line decides for one output, and explain says what each link got"
    start
    write_wrapper
    printf '%s\n' 'link tool = none' 'link * = -flto' >>mlcc.plan
    compile
    mkdir out
    for output in app out/tool; do both "mkdir -p out && mlcc cc -Wl,--wrap=limit -o $output ./*.o"; done
    inlined app
    cmp out/tool plain/out/tool
    is "$(linked out/tool)" '[[],"plan",[],null]'
    is "$(linked app | jq -c '[.[0], .[1], .[3], (.[2] | index("limit.c") != null, index("twice.c"))]')" '[["-flto"],"plan",null,true,null]'
    mlcc explain app | grep 'limit.c is left out of LTO: it defines limit'
    cp out/tool app
    mlcc explain app | grep 'linked again or changed'
    mlcc doctor --json | jq -e '.checks[] | select(.name == "plan") | .status == "ok"'
    echo 'link app2 = -funroll-loops' >>mlcc.plan
    is "$(status_of mlcc doctor)" 1
    has "$top/out" "only for a line that starts with 'FILE:FUNCTION ='"
)
finish
