#!/bin/sh
# A function's AVX2 version changes nothing but its speed; see docs/internals/dispatch.md.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

decision='-fvect-cost-model=dynamic -fdispatch=avx2'
kernels='axpy big_frame dot local many tally weigh'
cxx=$(if is_gcc; then echo g++; else echo "clang++${REAL_CC#clang}"; fi)
if is_gcc; then checks=-fchecking; else checks=; fi

dispatch_all() {
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
    needs qemu-x86_64
    cp "$tests"/plugins/dispatch/* .
    plan "*:* = $decision"
    export MLCC_EFFORT=quick
}

# The functions in an object or a program that have an AVX2 version.
versions_in() {
    nm "$1" | sed -n 's/.* t \(.*\)[.]avx2$/\1/p' | cut -d . -f 1 | sort | xargs
}

# The program prints what is in the file `want`, here and on a processor without AVX.
runs_everywhere() {
    "$1" | cmp want -
    qemu-x86_64 -cpu Nehalem "$1" | cmp want -
}

plain_output() {
    cc -O2 -c driver.c
    cc -O2 -c kernels.c -o plain.o
    gcc driver.o plain.o -pthread -o plain
    ./plain >want
}

(
    only gcc
    claim 'a loop is unrolled in both versions, and also in a function whose version is dropped'
    dispatch_all
    echo 'void count(unsigned *bins, const unsigned char *bytes, long n) { for (long i = 0; i < n; i++) bins[bytes[i]]++; }
        void mix(int *restrict to, const int *a, const int *b, long n) { for (long i = 0; i < n; i++) to[i] = (a[i] ^ b[i]) + a[i]; }' >both.c
    plan "*:* = $decision -funroll-loops"
    mlcc -O2 -c both.c
    is "$(versions_in both.o)" mix
    test "$(code_of both.o count | grep -c movzbl)" -ge 8
    test "$(code_of both.o mix | grep -c pxor)" -ge 4
    test "$(code_of both.o mix.avx2 | grep -c 'vpxor.*ymm')" -ge 4
)
(
    claim 'kernels get a local AVX2 version without FMA, and no global or undefined symbol is new'
    dispatch_all
    same -O2 -Wall -Wextra $checks -c kernels.c
    is "$(versions_in "$top/wrapped/kernels.o")" "$kernels"
    is "$(nm -g "$top/wrapped/kernels.o" | cut -c 18-)" "$(nm -g "$top/plain/kernels.o" | cut -c 18-)"
    code_of "$top/wrapped/kernels.o" axpy.avx2 >code
    has code ymm
    has code vzeroupper
    objdump -dh "$top/wrapped/kernels.o" >code
    not grep -E 'vfn?m(add|sub)|init_array|ctors' code
    has_flag=$(flags_of "$ran/kernels.c" axpy)
    is "${has_flag##* }" -fdispatch=avx2
    is "$(flags_of "$ran/kernels.c" call_local | grep -c dispatch)" 0
)
(
    claim 'the results are the plain ones, and the AVX2 version runs only where it can'
    dispatch_all
    plain_output
    mlcc -O2 -c kernels.c
    gcc -static driver.o kernels.o -pthread -o app
    ./app | cmp want -
    for cpu in Nehalem SandyBridge Haswell,-xsave Haswell,-avx Haswell,level=6 Haswell; do
        qemu-x86_64 -cpu $cpu -d in_asm -D ran ./app 2>/dev/null | cmp want -
        if [ $cpu = Haswell ]; then has ran axpy.avx2; else not grep -F .avx2 ran; fi
    done
)
(
    claim 'so they are with hardening, debug information, separate sections and other syntax'
    dispatch_all
    plain_output
    for options in '-O3 -g -fcf-protection -fstack-protector-all -fstack-clash-protection' \
        '-O2 -ffunction-sections -fdata-sections -fno-pie -masm=intel -fno-asynchronous-unwind-tables'; do
        # shellcheck disable=SC2086 # several options
        mlcc $options $checks -c kernels.c
        is "$(versions_in kernels.o)" "$kernels"
        gcc -no-pie driver.o kernels.o -pthread -Wl,--gc-sections -o app
        runs_everywhere ./app
    done
    mlcc -O2 -fcf-protection -c kernels.c
    code_of kernels.o axpy >without
    is "$(head -n 1 without | xargs)" endbr64
    code_of kernels.o axpy.avx2 >>without
    mlcc -O2 -fcf-protection -g -c kernels.c
    { code_of kernels.o axpy && code_of kernels.o axpy.avx2; } | cmp without -
)
(
    claim 'a shared library exports what it did'
    dispatch_all
    plain_output
    same -O2 -fPIC -shared -Wl,-z,text kernels.c -o libkernels.so
    is "$(versions_in "$top/wrapped/libkernels.so")" "$kernels"
    is "$(nm -D "$top/wrapped/libkernels.so" | cut -c 18-)" "$(nm -D "$top/plain/libkernels.so" | cut -c 18-)"
    gcc driver.o "$top/wrapped/libkernels.so" -pthread -o app
    runs_everywhere ./app
)
(
    claim 'a program needs no library for it'
    dispatch_all
    mlcc -O2 -c bare.c
    is "$(versions_in bare.o)" sum
    ld -e begin bare.o -o app
    is "$(status_of ./app)" 42
    is "$(status_of qemu-x86_64 -cpu Nehalem ./app)" 42
)
(
    claim "the user's own LTO works"
    dispatch_all
    plain_output
    # With Clang, LTO could otherwise fold a * b + c in another way, which rules out any decision.
    mlcc -O2 -g -flto -ffp-contract=off -c kernels.c
    mlcc -O2 -g -flto $checks driver.o kernels.o -pthread -o app
    versions_in app | grep axpy
    runs_everywhere ./app
    cc -O2 -flto driver.o kernels.o -pthread -o app
    runs_everywhere ./app
)
(
    claim 'a template shares its group with its AVX2 version, and an exception passes through both'
    dispatch_all
    needs "$cxx"
    for unit in thrower catcher; do
        "$cxx" -O2 -c $unit.cc -o plain-$unit.o
        mlcc "$cxx" -O2 -g $checks -c $unit.cc
    done
    g++ plain-thrower.o plain-catcher.o -o plain
    ./plain >want
    g++ thrower.o catcher.o -o app
    is "$(versions_in app)" _Z5scaleIiEvPT_PKS0_iiPi
    runs_everywhere ./app
    g++ plain-thrower.o catcher.o -o app
    is "$(versions_in app)" ''
    runs_everywhere ./app
)
(
    claim 'a function does without if it could not stay the same, or would not gain'
    dispatch_all
    mlcc -O2 -w $checks -c refused.c
    is "$(versions_in refused.o)" 'gains main pixels'
    is "$(mlcc explain --json refused.c | jq -r '.functions[] | select(.flags | index("-fdispatch=avx2")) | .name' | sort | xargs)" 'gains main pixels'
    sed -i '/^void gains/,/^}/d; /^void pixels/,/^}/d; /^int main/,/^}/d' refused.c
    mlcc -O2 -w -c refused.c -o asked.o
    plan "*:* = ${decision% *}"
    mlcc -O2 -w -c refused.c
    cmp asked.o refused.o
)
(
    claim "the user's options can rule it out"
    dispatch_all
    sed -n '1,/^}/p' kernels.c >axpy.c
    for option in -mno-avx -mno-avx2 -msse4.2 -mprefer-vector-width=128 -fno-tree-vectorize \
        -march=haswell -mcmodel=large -mx32 -ffast-math -pg -fsanitize=address -fpatchable-function-entry=2; do
        mlcc -O2 $option -c axpy.c
        is "$option: $(versions_in axpy.o)" "$option: "
    done
    mlcc -O2 -nostdinc -isystem "$(cc -print-file-name=include)" -c axpy.c
    is "$(versions_in axpy.o)" ''
    script hidden "exec $REAL_CC -mno-avx \"\$@\""
    mlcc hidden -O2 -c axpy.c
    is "$(versions_in axpy.o)" ''
    is "$(count fallbacks)" 0
)
(
    claim 'a diagnostic that only the AVX2 version draws is never shown'
    dispatch_all
    # More vectors are live than there are registers, and wider ones take more of the stack.
    awk 'BEGIN { printf "void f(int *restrict y, const int *x, const int *k, int n) { for (int i = 0; i < n; i++) y[i] = 0"
        for (j = 0; j < 40; j++) printf " + (x[i] ^ k[%d])", j; print "; }" }' >frame.c
    mlcc -O3 -c frame.c
    is "$(versions_in frame.o)" f
    same -O3 -Wframe-larger-than=700 -c frame.c
    all_identical
    is "$(cat "$top/plain.err")" ''
)
finish
