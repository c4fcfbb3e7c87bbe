#!/bin/sh
# The default objective: it starts from -O3, and decides during its one compile.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

# A compiler `counting` that logs each of its compiles of a source to code.
count_compiles() {
    script counting "case \" \$* \" in *' -c '*) echo >>'$top/compiles' ;; esac; exec $REAL_CC \"\$@\""
    : >"$top/compiles"
}

compiles() {
    wc -l <"$top/compiles"
    : >"$top/compiles"
}

file_note() {
    mlcc explain --json "$1" | jq -r '"\(.flags | length > 0) \(.note)"'
}

write_product() {
    cat >product.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static void multiply(int n, const double *a, const double *b, double *c)
{
    for (int i = 0; i < n; i++) for (int k = 0; k < n; k++) for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
int main(int argc, char **argv)
{
    const int n = 40 + argc;
    double *a = malloc(n * n * sizeof *a), *c = calloc(n * n, sizeof *c);
    for (int i = 0; i < n * n; i++) a[i] = drand48();
    multiply(n, a, a, c);
    printf("%a %s\n", c[77], argv[argc] ? "" : "done");
}
END
}

(
    claim 'a kernel that is inlined into main is vectorised in one compile, cold and warm'
    write_product
    count_compiles
    mlcc counting -O2 -ffp-contract=off -c product.c
    is "$(compiles)" 1
    mlcc explain product.c >"$top/out"
    has "$top/out" 'it has a loop kernel'
    ! is_gcc || has "$top/out" "[-O3's loop options]"
    is "$(explained product.c main '.features | "\(.ir.loop_depth) \(.elf.vector > 0)"')" '3 true'
    objdump -d product.o | grep 'mulpd.*ymm'
    mv product.o cold.o
    mlcc counting -O2 -ffp-contract=off -c product.c
    is "$(compiles) $(count unit_hits) $(count fallbacks)" '1 1 0'
    cmp cold.o product.o
    cc -O2 product.c -o plain
    cc product.o -o decided
    is "$(./decided)" "$(./plain)"
)
(
    only gcc
    claim "with nothing added, a kernel's object is the one that -O3 makes"
    cat >kernel.c <<'END'
static int weigh(int x, int y) { return (x * 3 + y) ^ (x >> 2) ^ (y << 3) ^ (x * y) ^ (x + 77) * (y | 5); }
int first(int x, int y) { return weigh(x, y) + weigh(y, x); }
void blend(int *to, const int *from, int n) { for (int i = 0; i < n; i++) to[i] = from[i] > 9 ? weigh(to[i], from[i]) : 0; }
END
    cc -O2 -c kernel.c -o o2.o
    cc -O3 -c kernel.c -o o3.o
    MLCC_DISPATCH=false mlcc -O2 -Wa,-malign-branch-boundary=0 -c kernel.c
    not cmp o2.o o3.o
    is "$(code_of kernel.o blend)" "$(code_of o3.o blend)"
    is "$(code_of kernel.o first)" "$(code_of o3.o first)"
)
(
    only gcc
    claim 'small inner loops are unrolled before the vectoriser runs, as -O3 does'
    echo 'void smooth(int *restrict to, const int *from, int n)
        { for (int i = 0; i < n; i++) for (int j = 0; j < 7; j++) to[i] += from[i + j] * (j + 3); }' >kernel.c
    mlcc -O2 -c kernel.c
    flags_of kernel.c smooth | grep -e -fpeel-inner-loops
    plan '*:* = -fvect-cost-model=dynamic -fpeel-loops'
    mlcc -O2 -c kernel.c -o late.o
    plan '*:* = -fvect-cost-model=dynamic -fpeel-loops -fpeel-inner-loops'
    mlcc -O2 -c kernel.c
    cc -O3 -c kernel.c -o o3.o
    is "$(code_of kernel.o smooth)" "$(code_of o3.o smooth)"
    not cmp late.o kernel.o
)
(
    only gcc
    claim 'a vectorised loop is much smaller if its last iterations are not peeled, and computes the same'
    cat >bytes.c <<'END'
void brighten(unsigned char *restrict to, const unsigned char *from, int n) { for (int i = 0; i < n; i++) to[i] = from[i] * 3 + (from[i] >> 2); }
END
    cat >check.c <<'END'
void brighten(unsigned char *, const unsigned char *, int);
int main(void)
{
    unsigned char from[99], to[99];
    for (int n = 0; n < 98; n++) {
        from[n] = n * 7, to[n] = 5;
        brighten(to, from, n);
        for (int i = 0; i <= n; i++) if (to[i] != (unsigned char)(i < n ? from[i] * 3 + (from[i] >> 2) : 5)) return 1;
    }
}
END
    plan '*:* = -fvect-cost-model=dynamic -fpeel-loops'
    mlcc -O2 -c bytes.c -o peeled.o
    plan '*:* = -fvect-cost-model=dynamic -fpeel-loops -fno-peel-epilogues'
    mlcc -O2 -c bytes.c
    code_of bytes.o brighten | grep paddb
    [ $((3 * $(text_size bytes.o))) -lt $((2 * $(text_size peeled.o))) ] || fail 'it is not much smaller'
    cc check.c bytes.o -o check
    ./check
)
(
    claim 'a build that already uses -O3 gets a version for AVX2, unless dispatch is off'
    write_product
    mlcc -O3 -c product.c
    objdump -d product.o | grep ymm
    MLCC_DISPATCH=false mlcc -O3 -c product.c
    objdump -d product.o >"$top/out"
    not grep ymm "$top/out"
)
(
    claim "a C++ kernel from a system header's template is seen, and each source of a call gets its own answers"
    cat >fill.cc <<'END'
#include <numeric>
template int *std::partial_sum<int *, int *>(int *, int *, int *);
template int std::accumulate<int *, int>(int *, int *, int);
END
    mlc++ -O2 -c fill.cc -x c loops.c
    is "$(mlcc explain --json fill.cc | jq -r '.functions[] | select(.name | test("accumulate")) | .origin')" rule
    is "$(explained loops.c scale '.origin | IN("rule", "model")') $(count fallbacks)" 'true 0'
)
(
    only gcc
    claim "a warning that only the decisions draw is not shown, and they still apply"
    needs_gcc 12
    cat >warn.c <<'END'
char small[4];
void fill(const char *from, int n) { for (int i = 0; i < n; i++) small[i] = from[i] + 1; }
END
    cat loops.c >>warn.c
    not cc -O3 -Wall -Werror -c warn.c
    count_compiles
    use counting
    for expected in 4 3; do
        same -O2 -Wall -Werror -c warn.c
        is "$(compiles)" $expected
        changed warn.o scale
    done
    is "$(count fallbacks)" 0
)
(
    claim "the plain compiler's warnings and errors are shown once, and an error costs one more compile"
    echo 'int unset(int n) { int x; for (int i = 0; i < n; i++) if (i == 7) x = i; return x + (int)"a"; }' >>loops.c
    same -O2 -Wall -c loops.c
    has "$top/wrapped.err" warning
    same -O2 -Wall -Werror -c loops.c
    has "$top/wrapped.err" error
    count_compiles
    not mlcc counting -O2 -Wall -Werror -c loops.c
    is "$(compiles)" 2
)
(
    claim 'a file keeps its own inlining where more could change a result, excluded code or what must be linked'
    mlcc -O2 -c loops.c
    is "$(file_note loops.c)" 'true null'
    kept='false the file keeps its inlining settings, because'

    echo 'double cbrt(double); static double root(double x) { return cbrt(x) + 1; } double f(double y) { return root(3.3) * root(y); }' >folded.c
    mlcc -O2 -c folded.c
    is "$(file_note folded.c)" "$kept its floating-point results could change: a math function could be evaluated at compile time"
    MLCC_FLOATING_POINT=relaxed mlcc -O2 -c folded.c
    is "$(file_note folded.c)" 'true null'

    echo '/* mlcc:disable */ static int pick(int x) { return x ? 3 : x * 5; }' >secret.h
    printf '#include "secret.h"\nint f(int x) { return pick(x); }\n' >user.c
    mlcc -O2 -c user.c
    is "$(file_note user.c)" "$kept it holds excluded code"

    echo 'void too_large(void); int f(int n) { if (__builtin_constant_p(n) && n > 9) too_large(); return n; }' >checked.c
    mlcc -O2 -c checked.c
    is "$(file_note checked.c)" "$kept it may check constants at compile time, with __builtin_constant_p"

    echo "inline void g(volatile int *p) { $(seq -f 'p[%g] = 1;' 3000 | tr -d '\n') } int f(int *p) { g(p); g(p); return 1; }" >outside.c
    mlcc -O2 -c outside.c
    is "$(file_note outside.c)" "$kept it calls an inline function that may have no other definition"
    is "$(count fallbacks)" 0
)
(
    only gcc
    claim "a function that should be cold keeps -O2's inlining, while its neighbour gets that of -O3"
    cat >mixed.c <<'END'
#include <stdio.h>
int weigh(int x, int y) { return (x * 3 + y) ^ (x >> 2) ^ (y << 3) ^ (x * y) ^ (x + 77) * (y | 5) ^ (x - 9) * (y & 51) ^ (y >> 4) ^ (x >> 7) * (y + 13) ^ (y - x) * (x | 9) ^ (y >> 9); }
int blend(int x, int y) { return weigh(x, y) + weigh(y, x); }
int usage(const char *name, int rows, int columns)
{
    if (!name) { fprintf(stderr, "no name\n"); return -1; }
    printf("usage: %s [options] file\n", name);
    printf("  -r rows, by default %d\n", weigh(rows, columns));
    printf("  -c columns, by default %d\n", weigh(columns, rows));
    puts("  -h this help");
    puts("  -v the version");
    return fflush(stdout);
}
END
    inlines() { if code_of "$1" "$2" | grep -q mul; then echo yes; else echo no; fi; }
    cc -O3 -c mixed.c -o o3.o
    cc -O2 -c mixed.c -o o2.o
    mlcc -O2 -c mixed.c
    is "$(inlines o2.o blend) $(inlines o2.o usage), $(inlines o3.o blend) $(inlines o3.o usage)" 'no no, yes yes'
    is "$(inlines mixed.o blend) $(inlines mixed.o usage)" 'yes no'
)
(
    claim "the user's options and a plan's lines win"
    mlcc -O2 -fno-inline-functions -fno-tree-vectorize -c loops.c
    is "$(mlcc explain --json loops.c | jq -c .flags)" '[]'
    objdump -d loops.o >"$top/out"
    not grep -e paddd -e ymm "$top/out"
    printf '%s\n' 'loops.c:sum = none' "loops.c:twice = -falign-functions=32" >mlcc.plan
    same -O2 -c loops.c
    kept loops.o sum
    is "$(explained "$ran/loops.c" scale '.origin | IN("rule", "model")') $(flags_of "$ran/loops.c" twice)" 'true -falign-functions=32'
)
(
    claim 'after an edit, the functions that it did not touch are decided from the cache'
    mlcc -O2 -c loops.c
    sed -i 's/3 \* from/5 * from/' loops.c
    mlcc -O2 -c loops.c
    is "$(explained loops.c sum .cached) $(explained loops.c scale .cached)" 'true false'
    MLCC_DIR=$top/empty mlcc -O2 -c loops.c -o fresh.o
    cmp loops.o fresh.o
)
(
    claim 'behind ccache, a second store gets a hit, and can still answer once ccache has lost the object'
    needs ccache
    export MLCC_PREFIX=ccache CCACHE_DIR="$top/ccache"
    mlcc -O2 -c loops.c
    mv loops.o first.o
    export MLCC_DIR="$top/second"
    mlcc -O2 -c loops.c
    cmp first.o loops.o
    mlcc explain loops.c >"$top/out"
    has "$top/out" 'a compiler cache had the object'
    ccache --clear
    mlcc -O2 -c loops.c
    cmp first.o loops.o
    is "$(explained loops.c scale '.origin | IN("rule", "model")') $(count fallbacks)" 'true 0'
)
(
    claim 'a compiler that loses the socket, or writes nonsense to it, leads to the plain compile'
    # shellcheck disable=SC2016 # for that script
    for trouble in 'unset MLCC_ASK_FD' 'perl -e "open S, q(>&=$MLCC_ASK_FD); print S qq(nonsense\n)"'; do
        script flaky "[ -z \"\$MLCC_ASK_FD\" ] || $trouble; exec $REAL_CC \"\$@\""
        use flaky
        same -O2 -c loops.c
        all_identical
    done
    is "$(count fallback_reasons.attempt_failed)" 2
)
finish
