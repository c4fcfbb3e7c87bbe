#!/bin/sh
# A seeded handful of the random programs of tests/bench/conventions.sh, and the cases that led to them.
# shellcheck disable=SC2016 # scripts and makefiles are written in single quotes
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../random.sh"
. "$(dirname "$0")/conventions/compare.sh"

convention_program=$build/helpers/convention_program
identify_once gcc g++ "$old_clang"

needs_x86() {
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
}

for case in 'gcc 2 3 8 9 13 37 2050 5080' "$old_clang 4 6 7"; do
    (
        # shellcheck disable=SC2086 # a compiler and seeds
        set -- $case
        claim "$1: random programs give the same results, and unwind from every instruction"
        needs_x86
        use "$1"
        shift
        cp "$tests"/plugins/conventions/* .
        for seed; do
            is "$seed $(convention_differ "$seed" "$MLCC_COMPILER")" "$seed same"
            not cmp -s plain decided
        done
        is "$(count fallbacks)" 0
    )
done
(
    claim 'a build with wrong unwind tables is noticed'
    needs_x86
    needs_gcc 12
    cp "$tests"/plugins/conventions/* .
    script gcc-small 'exec gcc "$@" ${MLCC_JOB_FD:+-Oz}'
    is "$(convention_differ 13 gcc-small)" unwinding
)
(
    claim 'under LTO, an AVX2 version catches what its function does'
    needs_x86
    cat >scale.cc <<'END'
__attribute__((noipa)) void check(int n) { if (n > 100) throw n; }
__attribute__((noinline)) int scale(int *a, const int *b, int n) {
    try { for (int i = 0; i < n; i++) a[i] = a[i] * b[i] + 1; check(n); } catch (int) { return -1; }
    return 0;
}
int a[300], b[300];
int (*volatile call)(int *, const int *, int) = scale;
int main() { return call(a, b, 300) != -1; }
END
    plan '*:* = -fvect-cost-model=dynamic -fdispatch=avx2'
    mlcc g++ -O2 -flto scale.cc -o app
    nm app | grep 'scale.*avx2'
    ./app
)
(
    claim 'the passes for size leave out a function with an unknown attribute or a realigned frame'
    needs_x86
    body='{ unsigned w[16] ALIGNED; for (int i = 0; i < 16; i++) w[i] = v[i + 200] * v[i + 201]; stir(w); v[300] = v[301] + v[302] * w[3]; v[303] = v[304]; }'
    printf '%s\n' 'void stir(unsigned *);' '#define ALIGNED' "void usual(unsigned *v) $body" \
        "__attribute__((no_caller_saved_registers)) void saves_all(unsigned *v) $body" \
        "__attribute__((ms_abi)) void foreign(unsigned *v) $body" \
        "__attribute__((zero_call_used_regs(\"used\"))) void clears(unsigned *v) $body" \
        '#undef ALIGNED' '#define ALIGNED __attribute__((aligned(64)))' "void realigned(unsigned *v) $body" >kinds.c
    plan '*:* = -freassign-registers -frebase-addresses -fexchange-registers -fplace-blocks -fmachine-outline'
    use gcc
    MLCC_EFFORT=quick same -Os -mgeneral-regs-only -c kinds.c
    changed kinds.o usual
    for function in saves_all foreign clears realigned; do kept kinds.o $function; done
)
(
    claim 'a function that drops the result of va_arg may get any decision'
    echo 'void skip(__builtin_va_list *rest, int *v, int n) { while (n--) { (void)__builtin_va_arg(*rest, long); v[n]++; } }' >skip.c
    plan '*:* = -fvect-cost-model=dynamic -fdispatch=avx2'
    mlcc gcc -O2 -c skip.c
    is "$(count units_changed) $(count fallbacks)" '1 0'
)
finish
