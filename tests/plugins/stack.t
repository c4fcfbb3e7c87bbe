#!/bin/sh
# Stack frames stay about as they are, and the compiler's limits and reports hold for them.
# shellcheck disable=SC2016 # scripts and makefiles are written in single quotes
. "$(dirname "$0")/../lib.sh"
with_each_compiler

# frame_of FILE.su FUNCTION
frame_of() {
    awk -v name="$2" '$1 ~ ":" name "$" { print $2; found = 1 } END { exit !found }' "$1"
}

# walk.c: a recursive function calls one with a buffer, which -O2 does not inline and higher limits do.
write_walker() {
    cat >walk.c <<'END'
#include <stdio.h>
struct node { struct node *next; int id, kind; };
void descend(const struct node *), show(const char *);
static void label(const struct node *n) {
    char text[200];
    if (n->kind) snprintf(text, sizeof text, "leaf %d/%d", n->id, n->kind);
    else snprintf(text, sizeof text, "branch %d", n->id);
    show(text); show(text + n->id); show(text + n->kind); show(text + 1); show(text + 2);
}
void root_label(const struct node *n) { label(n); }
void walk(const struct node *n) { for (; n; n = n->next) { descend(n); label(n); } }
END
}

more_inlining='-finline-threshold=2500'
! is_gcc || more_inlining='--param=max-inline-insns-auto=200 --param=early-inlining-insns=40'

(
    claim 'inlining that mlcc adds moves no buffer into a caller'
    write_walker
    same -O2 -fstack-usage -c walk.c
    test "$(frame_of "$top/wrapped/walk.su" walk)" -lt 100
    plan "* = $more_inlining"
    mlcc -O2 -fstack-usage -c walk.c
    test "$(frame_of walk.su walk)" -lt 100
    # Without its buffer, the same function is inlined.
    sed -i 's/char text\[200\]/static &/' walk.c
    mlcc -O2 -c walk.c
    is "$(nm -j walk.o | grep -c '^label$') $(count fallbacks)" '0 0'
)
(
    claim 'nor does a profile with LTO, from another file'
    echo 'void show(const char *), fill(char *); void label(void) { char text[400]; fill(text); show(text); }' >label.c
    echo 'void label(void); __attribute__((noinline)) int walk(int n) { int s = n ? walk(n - 1) : 0; label(); return s * 3 + n; }
        int main(int argc, char **argv) { return walk(argc > 1 ? 100000 : 1000) == 1; }' >walk.c
    echo 'void show(const char *text) {} void fill(char *text) {}' | cc -c -xc - -o outside.obj
    printf 'CFLAGS = -O2\napp: walk.o label.o\n\t$(CC) -O2 $^ outside.obj -o $@\n' >Makefile
    mlcc profile --lto --build make --run ./app
    test "$(count lto_links)" -gt 0
    prlimit --stack=$((8 << 20)) ./app deep
)

# frame.c: more vectors are live than there are registers, so unrolled and wider code spills more.
write_spills() {
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
    awk 'BEGIN { printf "void f(int *restrict y, const int *x, const int *k, int n) { for (int i = 0; i < n; i++) y[i] = 0"
        for (j = 0; j < 40; j++) printf " + (x[i] ^ k[%d])", j; print "; }" }' >frame.c
}

(
    claim 'a limit on frames holds for the code that is written, cold and warm, also under a tuned plan'
    write_spills
    mlcc -O3 -fstack-usage -c frame.c
    test "$(frame_of frame.su f.avx2)" -gt 800
    set -- -Wframe-larger-than=800 -Werror=frame-larger-than=800
    if is_gcc; then set -- "$@" -Wstack-usage=800; else set -- "$1"; fi
    for limit in "$@" "$1"; do
        same -O3 "$limit" -fstack-usage -c frame.c
        is "$(cat "$top/plain.err")" ''
        identical frame.su frame.o
    done
    plan 'options = -O3' "* = $more_inlining" '*:* = -fdispatch=avx2'
    same -O3 "$1" -c frame.c
    identical frame.o
)
(
    claim 'a limit that is not reached costs nothing, and keeps a file out of LTO'
    write_spills
    same -O3 -Wframe-larger-than=9000 -c frame.c
    nm "$top/wrapped/frame.o" | grep f.avx2
    plan '* = -flto'
    mlcc -O2 -Wframe-larger-than=9000 -c loops.c
    is "$(mlcc explain --json loops.c | jq -r .note)" 'it is left out of LTO, whose stack frames its options would not check or describe'
)
(
    only gcc
    claim "the call graph leads to an AVX2 version, and a small frame counts the processor's test"
    write_spills
    echo 'void g(int *restrict a, const int *b, long n) { for (long i = 0; i < n; i++) a[i] += b[i] * 3; }' >>frame.c
    mlcc -O2 -fstack-usage -fcallgraph-info=su -c frame.c
    has frame.ci 'edge: { sourcename: "g" targetname: "frame.c:g.avx2"'
    is "$(frame_of frame.su g)" 48
)
finish
