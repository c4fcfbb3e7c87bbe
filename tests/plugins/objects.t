#!/bin/sh
# What other files and other tools rely on in an object: its symbols, its sections and its debug
# information.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

more_inlining='-finline-threshold=2500'
! is_gcc || more_inlining='--param=max-inline-insns-auto=200'
steps='if (v > 1000) v -= v / (k + 1); if (v > 2000) v -= v / (k + 2); if (v > 3000) v -= v / (k + 3);'
is_gcc || steps="$steps $steps $steps $steps $steps $steps"

needs_avx2() {
    grep -qw avx2 /proc/cpuinfo || skip 'this processor has no AVX2'
}

defines() {
    nm -C --defined-only "$1" | grep -F -e "$2" || fail "$1 does not define $2"
}

(
    claim 'an instance of a template stays, whether the source or a header defines it'
    echo "template <class T> long amplify(T *p, int n, int k) { long peak = 0;
        for (int i = 0; i < n; i++) { long v = p[i] * k; $steps peak += p[i] = v; } return peak; }" >amplify.tpp
    uses='long louder(short *p, int n) { long s = 0; for (int c = 0; c < n; c++) s += amplify(p + c * n, n, n + c); return s; }
        long softer(short *p, int n, int k) { long s = 0; for (int c = 0; c < n; c++) s += amplify(p + c * n, n, k); return s; }'
    printf '%s\n' "$(cat amplify.tpp)" "$uses" >own.cc
    printf '%s\n' '#include "amplify.tpp"' "$uses" >included.cc
    for decision in '' "* = $more_inlining"; do
        [ -z "$decision" ] || plan "$decision"
        for unit in own included; do
            same -O2 -c $unit.cc
            defines "$top/plain/$unit.o" 'amplify<short>'
            defines "$top/wrapped/$unit.o" 'amplify<short>'
        done
    done
    # The calls are inlined all the same.
    is "$(readelf -r "$top/wrapped/included.o" | grep -c 'amplify.*- 4')" 0
)
(
    claim 'a static function or variable that assembly names stays, and explain says why'
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
    cat >named.c <<END
static long limit = 5;
static long helper(long v, long k) { $steps v ^= k * v; $steps v += v >> 3; $steps return v + limit; }
long first(long v, long k) { long s = 0; while (v--) s += helper(v, k); return s; }
long second(long v, long k) { long s = 0; while (k--) s += helper(v, k); return s; }
__asm__(".text; .globl by_assembly; by_assembly: jmp helper");
END
    for decision in '' "* = $more_inlining"; do
        [ -z "$decision" ] || plan "$decision"
        same -O2 -c named.c
        defines "$top/plain/named.o" helper
        defines "$top/wrapped/named.o" helper
        mlcc explain "$ran/named.c" | grep 'its assembly names one of its local symbols'
    done
    echo 'static int total; int add(int n) { return total += n; } int peek(void) { int v; __asm__("movl total(%%rip), %0" : "=r"(v)); return v; }' >variable.c
    mlcc -O2 -c variable.c
    mlcc explain variable.c | grep 'its assembly names one of its local symbols'
)

sections_of() {
    objdump -h "$1" | awk '$1 ~ /^[0-9]+$/ { print $2 }' | sort -u
}

(
    claim 'an AVX2 version brings no new name of a section for code'
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
    echo 'void scale(int *restrict a, const int *b, long n) { for (long i = 0; i < n; i++) a[i] = (a[i] * 77 + b[i] * b[i]) ^ (int)i; }' >scale.c
    for option in -fno-common -ffunction-sections; do
        same -O2 $option -c scale.c
        nm "$top/wrapped/scale.o" | grep scale.avx2
        sections_of "$top/plain/scale.o" >plain
        sections_of "$top/wrapped/scale.o" | comm -13 plain - >new
        # Clang's back end chooses the sections of data, and gives each function its own if asked to.
        is_gcc || sed -i '/^[.]rodata[.]cst\|^[.]bss\|^[.]text[.]scale/d' new
        is "$(cat new)" ''
    done
)
(
    claim 'a breakpoint on a function with an AVX2 version is hit once for each call, with its arguments'
    needs gdb
    needs_avx2
    echo 'void scale(int *__restrict a, const int *b, int n) { for (int i = 0; i < n; i++) a[i] = a[i] * 3 + b[i] * b[i]; }' >scale.c
    echo 'void scale(int *, const int *, int); int a[99], b[99]; int main(void) { scale(a, b, 97); scale(a, b, 98); scale(a, b, 99); }' >calls.c
    for language in c c++; do
        mlcc -O2 -gdwarf-4 -x $language -c scale.c
        nm scale.o | grep 'scale.*avx2'
        cc -x $language calls.c -x none scale.o -o app
        gdb -nx -q -batch -ex 'dprintf scale,"hit %d\n",n' -ex run ./app >said 2>&1 || fail "$(cat said)"
        is "$language: $(sed -n 's/^hit //p' said | xargs)" "$language: 97 98 99"
    done
)
(
    only gcc
    claim 'a crash in outlined code shows the line of the call, and no other'
    needs gdb
    {
        echo 'struct rec { int a, b, c; long d; struct rec *next; } last, first = {.next = &last}; void emit(int, int, int, long);'
        echo 'int report(struct rec *p) {'
        for _ in 3 4 5 6; do echo 'emit(p->a, p->b, p->c, p->d); p = p->next;'; done
        echo 'return p != 0; } int main(void) { return report(&first); }'
    } >report.c
    plan '*:* = -fmachine-outline'
    echo 'void emit(int a, int b, int c, long d) {}' >emit.c
    mlcc -Os -g report.c emit.c -o app
    gdb -nx -q -batch -ex run -ex bt ./app 2>&1 | sed -n 's/^#.* report .* at \(.*\/\)\{0,1\}//p' >frames
    is "$(xargs <frames)" '<outlined>:1 report.c:5'
)
(
    only clang
    claim "an entry for compile_commands.json has the user's command, at any objective"
    for options in -O2 '-Os -g -grecord-command-line'; do
        # shellcheck disable=SC2086 # a list of options
        same $options -MJ entry.json -c loops.c
        identical entry.json
    done
    mkdir fragments
    mlcc -O2 -gen-cdb-fragment-path fragments -c loops.c
    is "$(cat fragments/* | grep -c '"file": "loops.c"') $(cat fragments/* | grep -c 'mlcc\|O3') $(count fallbacks)" '1 0 0'
)
finish
