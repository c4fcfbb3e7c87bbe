#!/bin/sh
# Jamming a loop nest changes nothing but its speed; see docs/internals/loop-nests.md.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../random.sh"
. "$(dirname "$0")/nests/compare.sh"
with_each_compiler

nest_program=$build/helpers/nest_program

copy_nests() {
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
    cp "$tests"/plugins/nests/* .
}

jammed_in() {
    mlcc explain --json "$1" | jq -r '.functions[] | select(.flags | index("-fjam-loops")) | .name' | sort | xargs
}

(
    claim 'random nests give the same bits, with arrays that overlap or end at an unmapped page'
    copy_nests
    gcc -O1 -c driver.c
    for seed in 3 8; do
        # shellcheck disable=SC2046 # two words
        set -- $(nests_differ $seed 16 "$REAL_CC")
        is "$1" same
        test "$2" -ge 3
    done
    is "$(count fallbacks)" 0
    # The driver notices a sum that starts from another number.
    sed 's/y = 0;/y = 1;/' nests.c >wrong.c
    gcc -w -DBUILD=decided -c wrong.c
    gcc driver.o traced.o plain.o wrong.o -lm -o wrong
    not ./wrong
)
(
    claim 'by default, the usual shapes are jammed and the others are not, with no warning and whatever -g says'
    copy_nests
    needs qemu-x86_64
    same -O2 -Wall -Wextra shapes.c -lm -o app
    is "$(jammed_in "$ran/shapes.c")" "$(grep -o 'jammed_[a-z_]*' shapes.c | sort -u | xargs)"
    "$top/plain/app" >want
    "$top/wrapped/app" | cmp want -
    qemu-x86_64 -cpu Nehalem "$top/wrapped/app" | cmp want -
    # No compiler can use vectors for a sum that must keep its order, so these are the jammed lanes.
    qemu-x86_64 -cpu Haswell -d in_asm -D ran "$top/wrapped/app" 2>/dev/null | cmp want -
    for function in sum_in_memory rows clamp_after_inlining; do
        sed -n "/^IN: jammed_$function.*avx2/,/^\$/p" ran | grep -q 'vaddpd.*ymm' || fail "$function never ran in vectors"
    done
    mlcc -O2 -g shapes.c -lm -o with-g
    for program in with-g "$top/wrapped/app"; do objcopy -O binary -j .text "$program" "${program##*/}.text"; done
    cmp with-g.text app.text
)
(
    claim 'a product is tiled, as an option or as a step of an order, with the same bits when its matrices overlap'
    copy_nests
    cat >product.c <<'END'
#include <stdio.h>
__attribute__((noinline)) void product(int n, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}
int main(int argc, char **argv) {
    static double m[9000];
    for (int i = 0; i < 9000; i++) m[i] = i % 101 / 900.0;
    for (int n = 0; n < 40; n += argc) product(n, m, m + 2000, m + (n % 3 ? 6000 : n % 2 * 2000 + n));
    for (int i = 0; i < 9000; i++) printf("%a\n", m[i]);
    return !argv;
}
END
    "$REAL_CC" -O2 product.c -o plain
    ./plain >want
    products() {
        plan "product.c:product = $1"
        mlcc -O2 product.c -o app
        ./app | cmp want -
        code_of app product | grep -c mulp
    }
    jammed=$(products -fjam-loops)
    tiled=$(products '-fjam-loops -ftile-loops=2')
    test "$tiled" -gt "$jammed"
    test "$(products --passes=stock,jam)" -gt 0
    test "$(products --passes=stock,tile)" -gt "$jammed"
    is "$(count fallbacks)" 0
)
(
    claim "the user's own options about unrolling, and a sum that could be fused, rule it out"
    copy_nests
    mlcc -O2 -fno-unroll-loops -c shapes.c
    is "$(jammed_in shapes.c)" ''
    mlcc -O2 -mfma -ffp-contract=fast -c shapes.c
    is "$(jammed_in shapes.c | grep -c sum_in_memory)" 0
    is "$(count fallbacks)" 0
)
(
    claim 'a nest is jammed beside a table that is filled by a math function, and over a vector of vectors'
    copy_nests
    cat >layer.cc <<'END'
#include <cmath>
#include <cstdio>
#include <vector>
int main(int argc, char **) {
    const size_t n = 60 + argc;
    std::vector<std::vector<float>> weights(n, std::vector<float>(n));
    std::vector<float> in(n), out(n);
    for (int i = 0; i < 6; i++) in[i] = std::cbrt(i + 20.0);
    for (size_t i = 0; i < n * n; i++) weights[i / n][i % n] = i % 13 * 0.01F;
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < n; k++) out[i] += weights[i][k] * in[k];
    for (const float it : out) std::printf("%a\n", it);
}
END
    if is_gcc; then use g++; else use "clang++${REAL_CC#clang}"; fi
    same -O2 layer.cc -o app
    is "$(jammed_in "$ran/layer.cc")" main
    is "$("$top/wrapped/app")" "$("$top/plain/app")"
)
(
    claim 'under LTO, a nest keeps its AVX2 version, and a sum of short products keeps its own instruction'
    copy_nests
    cat >filters.c <<'END'
void smooth(float *out, const float *in, int count, int taps) {
    for (int i = 0; i < count; i++) {
        float sum = 0;
        for (int k = 0; k < taps; k++) sum += in[i + k] * in[k];
        out[i] = sum;
    }
}
void filter(short *out, const short *in, int count) {
    for (int i = 0; i < count; i++) {
        int sum = 0;
        for (int k = 0; k < 96; k++) sum += in[i + k] * in[k];
        out[i] = (short)(sum >> 10);
    }
}
END
    cat >use.c <<'END'
#include <stdio.h>
void smooth(float *, const float *, int, int), filter(short *, const short *, int);
float in[900], out[800];
short samples[900], filtered[800];
int main(int argc, char **argv) {
    for (int i = 0; i < 900; i++) in[i] = (samples[i] = i % 77 * argc) / 7.0F;
    smooth(out, in, 800, 60 + argc);
    filter(filtered, samples, 800);
    return printf("%a %d\n", out[701], filtered[702]) < 0 || !argv;
}
END
    "$REAL_CC" -O2 use.c filters.c -o plain
    export MLCC_ALLOW=lto
    mlcc -O2 -c use.c
    mlcc -O2 -c filters.c
    mlcc -O2 use.o filters.o -o app
    mlcc explain app | grep -q -e -flto
    is "$(./app)" "$(./plain)"
    objdump -d app >code
    grep -q 'vaddps.*ymm' code
    grep -q pmaddwd code
    is "$(count fallbacks)" 0
)
finish
