#!/bin/sh
# Floating-point results are those of the plain build, and numeric code still gets its decisions.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../random.sh"
. "$(dirname "$0")/floating_point/compare.sh"
with_each_compiler
float_program=$build/helpers/float_program

# kernel BODY: writes kernels.c, with one function for the driver to call.
kernel() {
    echo "void double_kernel1(double *y, const double *x, double a, int n) { $1 }" >kernels.c
    [ -f driver.o ] || cc -c "$tests/plugins/floating_point/driver.c"
}

# agrees OPTIONS...: whether mlcc's build of the kernel prints what the plain one does.
agrees() {
    { float_build plain cc "$@" && ./plain >plain.out; } || fail 'the plain build or its run failed'
    { float_build decided mlcc "$@" && ./decided >decided.out; } || fail "mlcc's build or its run failed"
    cmp -s plain.out decided.out
}

# guarded CAUSE OPTIONS...: the plan changes a result when that is allowed, and otherwise is
# withheld with this cause as the reason.
guarded() {
    cause=$1
    shift
    (export MLCC_FLOATING_POINT=relaxed && not agrees "$@")
    agrees "$@" || fail 'a result changed'
    mlcc explain --json kernels.c >explanation
    has explanation "its floating-point results could change: $cause"
}

needs_fma() {
    grep -qw avx2 /proc/cpuinfo || skip 'this processor has no FMA'
}

(
    only gcc
    claim 'unrolling folds no call to the math library, however the constant reaches it'
    plan '*:* = -fpeel-loops --param=max-completely-peel-times=64'
    kernel 'for (int i = 0; i < 12; i++) y[i] = __builtin_cbrt(i + 20.0);'
    guarded 'a math function' -O2
    kernel 'static const double t[] = {27, 2, 3, 5, 7, 9, 11, 13}; for (int i = 0; i < 8; i++) y[i] = __builtin_cbrt(t[i]);'
    guarded 'a math function' -O2
    kernel 'for (int i = 0; i < 8; i++) y[i] = i + 20; for (int i = 0; i < 8; i++) y[i + 8] = __builtin_cbrt(y[i]);'
    guarded 'a math function' -O2 -fno-math-errno -fno-tree-vectorize
)
(
    only gcc
    claim 'a math call in a long loop does not keep the loops beside it, or in it, from being vectorised'
    plan '*:* = -fvect-cost-model=dynamic -fpeel-loops -fpeel-inner-loops -fdispatch=avx2'
    for calls in 'for (int i = 0; i < n; i++) y[i] = __builtin_cbrt(i + 20.0);' \
        'for (int i = 0; i < n; i++) y[i] = __builtin_sin(i * 0.3) * __builtin_cos(i * 0.3);' \
        'for (int k = 0; y[k + 300] = __builtin_cbrt(k + 20.0), k < 30; k++)'; do
        kernel "$calls for (int r = 0; r < n; r++) for (int i = 0; i < n; i++) y[i] += a * x[i + r];"
        agrees -O2
        objdump -d kernels.o | grep 'mulpd.*ymm'
    done
    kernel 'for (int i = 0; i < 12; i++) y[i + 600] = __builtin_cbrt(i + 20.0);
        for (int r = 0; r < n; r++) for (int i = 0; i < n; i++) y[i] += a * x[i + r];'
    guarded 'a math function' -O2
)
(
    only gcc
    claim 'predictive commoning is withheld only where it could unroll the loop of a math call'
    plan '*:* = -fpredictive-commoning'
    stencil='for (int i = 2; i < n; i++) y[i] = y[i - 2] * a + x[i];'
    kernel "for (int i = 0; i < 31; i++) y[i + 600] = __builtin_cbrt(i + 20.0); $stencil"
    agrees -O2
    is "$(flags_of kernels.c double_kernel1)" -fpredictive-commoning
    kernel "for (int i = 0; i < 31; i++) y[i + 602] = y[i + 600] + __builtin_cbrt(i + 20.0); $stencil"
    agrees -O2
    is "$(flags_of kernels.c double_kernel1)" ''
)
(
    only gcc
    claim 'what the plain build folds stays folded'
    plan '*:* = -Os'
    kernel 'for (int i = 0; i < 12; i++) y[i] = __builtin_cbrt(i + 20.0);'
    guarded 'a math function' -O3
)
(
    only gcc
    claim 'the vectoriser fuses no complex product'
    needs_gcc 12
    needs_fma
    unroll_all
    kernel 'for (int i = 0; i < n; i++) { double p = x[2 * i], q = x[2 * i + 1], r = x[2 * i + 300], s = x[2 * i + 301];
        y[2 * i] = p * r - q * s; y[2 * i + 1] = p * s + q * r; }'
    sed -i s/double/float/g kernels.c
    guarded 'a multiplication' -O2 -march=x86-64-v3 -ffp-contract=off
)
(
    only gcc
    claim 'where GCC fuses, a sum is unrolled but not vectorised, and an elementwise loop is both'
    needs_fma
    unroll_all
    kernel 'double s = 0; for (int i = 0; i < n; i++) s += x[i] * x[i + 300]; *y = s;'
    agrees -O2 -march=x86-64-v3
    is "$(flags_of kernels.c double_kernel1)" -funroll-loops
    not cmp -s plain decided
    kernel 'for (int i = 0; i < n; i++) y[i] += a * x[i];'
    agrees -O2 -march=x86-64-v3
    code_of kernels.o double_kernel1 | grep -q 'vfmadd.*pd'
    kernel 'for (int k = 0; k < n; k++) for (int j = 0; j < n; j++) y[j] += x[k] * x[k + j];'
    agrees -O2 -march=x86-64-v3
    code_of kernels.o double_kernel1 | grep -q 'vfmadd.*pd'
)
(
    only gcc
    claim "a product in a vectorised loop's last iterations is not folded, hoisted or reused, and so stays fused"
    needs_fma
    unroll_all
    for body in 'double t[30]; for (int i = 0; i < 30; i++) t[i] = i + 2.81; for (int i = 0; i < 30; i++) y[i] = t[i] * t[i] + 0.97;' \
        'for (int r = 0; r < n / 25; r++) for (int i = 0; i < 103; i++) y[r * 103 + i] += a * x[i];' \
        'for (int i = 0; i < 103; i++) y[i] += a * x[i]; for (int i = 0; i < 103; i++) y[i + 200] += a * x[i];'; do
        kernel "$body"
        sed -i 's/\*y,/*restrict y,/' kernels.c
        guarded 'a multiplication' -O2 -march=x86-64-v3
    done
)
(
    only clang
    claim 'unrolling folds no multiply-add, and a vector width reorders no sum that was in memory'
    plan '*:* = -funroll-loops'
    kernel 'for (int i = 0; i < 256; i++) y[i] = i * 0.1 + 0.7;'
    guarded arithmetic -O2
    plan '*:* = -fvectorize-width=4 -fno-licm --passes=licm,stock'
    kernel 'double *restrict s = y; for (int i = 0; i < n; i++) *s += x[i];'
    agrees -O2
)
(
    claim 'plain numeric loops get their whole decision'
    unroll_all
    for loop in 'y[i] += a * x[i]' 'y[i] = 2.5 * x[i] + 0.5' 'y[i] = __builtin_sin(x[i])'; do
        kernel "y[n] = 1; for (int i = 0; i < n; i++) $loop;"
        agrees -O2
        is "$(flags_of kernels.c double_kernel1)" "$unroll"
    done
)
(
    claim 'without the plugin, a file keeps its options only if its results could change'
    export MLCC_PLUGIN=none MLCC_SECRETS=none
    if is_gcc; then
        plan '*:* = -fpeel-loops'
        kernel 'for (int i = 0; i < 12; i++) y[i] = __builtin_cbrt(i + 20.0);'
    else
        plan '*:* = -fno-unroll-loops'
        kernel 'for (int i = 0; i < 16; i++) y[i] = i * 0.1 + 0.7;'
    fi
    guarded '' -O2
    unroll_all
    kernel 'for (int i = 0; i < n; i++) y[i] += x[i];'
    agrees -O2
    not cmp -s plain decided
)
(
    claim 'fast-math and its parts imply relaxed, unless a later option takes them back'
    kernel 'for (int i = 0; i < 256; i++) y[i] = __builtin_exp(i * 0.1 + 0.7);'
    plan '*:* = -Os'
    for options in -Ofast -ffast-math -ffinite-math-only '-ffast-math -flto'; do
        # shellcheck disable=SC2086 # several options
        mlcc -O2 $options -c kernels.c
        is "$(flags_of kernels.c double_kernel1)" -Os
    done
    for options in '-ffast-math -fno-fast-math' '-fno-math-errno -fno-trapping-math'; do
        # shellcheck disable=SC2086
        mlcc -O2 $options -c kernels.c
        is "$(flags_of kernels.c double_kernel1)" ''
    done
)
(
    claim "random programs give the same bits with the model's decisions and with random ones"
    cc -c "$tests/plugins/floating_point/driver.c"
    # The route is the seed modulo 6.
    for seed in 1026 1027 1028 1029 1030 1032 1034 1036; do
        is "$seed $(float_differ $seed "$REAL_CC")" "$seed same"
        cmp -s plain decided || echo $seed >>changed
    done
    test -s changed
    is "$(count fallbacks)" 0
)
(
    only gcc
    claim "a rounding to float is kept where the plain build keeps it, although GCC 12 loses one in a vector"
    plan '*:* = -fpeel-loops -fvect-cost-model=dynamic -fdispatch=avx2 --param=max-completely-peel-times=64'
    for body in 'float t = x[0] * 1.1, u = x[1] * 1.1; y[0] = t * 0.3; y[1] = u * 0.3;' \
        'double p = 0, q = 0; for (int i = 0; i < 6; i++) { float t = x[i] / a; if (i % 2) p += t * 0.3; else q += t * 0.3; } y[0] = p; y[1] = q;'; do
        kernel "$body"
        agrees -O2 || fail "a result changed: $body"
    done
)
(
    only gcc
    claim 'a file with math calls gets a profile and LTO, unless the plain build evaluates one of them itself'
    cat >kernels.c <<'END'
#include <math.h>
static double root(double v) { return cbrt(v); }
static double power(double v, double e) { return e == 2 ? v * v : pow(v, e); }
void double_kernel1(double *y, const double *x, double a, int n)
{
    for (int i = 0; i < 12; i++) y[i] = root(i + 20.0) + power(x[i], a);
    y[12] = root(START);
}
END
    cc -c "$tests/plugins/floating_point/driver.c"
    plan '* = -flto' '*:* = -fpeel-loops --param=max-completely-peel-times=64'
    agrees -O2 -fno-tree-pre -DSTART=a
    is "$(mlcc explain --json kernels.c | jq -r '.note // ""')" ''
    readelf -S kernels.o | grep mlcc.lto
    guarded '' -O2 -fno-tree-pre -DSTART=27
    readelf -S kernels.o >sections
    not grep mlcc.lto sections
)
finish
