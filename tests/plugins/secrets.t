#!/bin/sh
# mlcc adds no branch on a secret, and removes no wipe; see docs/safety.md.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../random.sh"
. "$(dirname "$0")/secrets/compare.sh"
with_each_compiler

copy_routines() {
    needs valgrind
    cp "$tests"/plugins/secrets/* .
}

# new_leaks ROUTE LEVEL: the routines that leak with mlcc and not in the plain build.
new_leaks() {
    [ -f "plain$2" ] || routine_leaks plain "$REAL_CC" "$2" >"plain$2"
    routine_leaks "$1" "$REAL_CC" "$2" >leaks
    comm -13 "plain$2" leaks | xargs
}

(
    claim 'no select becomes a branch: by default, with a profile and LTO, or by a random decision'
    copy_routines
    for case in 'default -O2' 'default -Os' 'profile -O2' '1 -O2' '4 -Os'; do
        # shellcheck disable=SC2086 # two words
        is "$case: $(new_leaks $case)" "$case: "
    done
    is "$(count fallbacks)" 0
)
(
    claim "that is the rule's doing: 'secrets = none' lifts it, and some then do"
    copy_routines
    test -n "$(MLCC_SECRETS=none new_leaks profile -O2)"
)
(
    only gcc
    claim 'without the plugin, the options that could add a branch are left out'
    plan '*:* = -funswitch-loops -fno-if-conversion -funroll-loops'
    MLCC_PLUGIN=none mlcc -O2 -c loops.c
    is "$(flags_of loops.c sum)" -funroll-loops
)
(
    claim 'a function with a sign of secrets stays as it is, with its callees, and explain says why'
    copy_routines
    unroll_all
    same -O2 -c idioms.c
    for case in 'with_barrier:code that may handle secrets could be inlined into it' \
        'with_mask:it may handle secrets: it selects with a mask' \
        'with_swap:it may handle secrets: it selects with a mask' \
        'with_zero_test:it may handle secrets: it tests for zero without a comparison' \
        'with_comparison:it may handle secrets: it compares arrays in constant time' \
        'with_volatile_zeros:it may handle secrets: it wipes memory through a volatile pointer' \
        'with_name:it may handle secrets: it has the name sharedSecret' \
        'add_words:code that may handle secrets calls it'; do
        kept idioms.o "${case%%:*}"
        is "$(explained "$ran/idioms.c" "${case%%:*}" .reason)" "${case#*:}"
    done
    changed idioms.o plain_sum
    MLCC_SECRETS=none same -O2 -c idioms.c
    changed idioms.o add_words
)
(
    only gcc
    claim 'names count by their whole words, in any case, and other idioms do not count'
    number=0
    for text in 'int AES256_key' 'int privateKey' 'int constant_time_eq' 'int OPENSSL_cleanse' 'int HMACState' \
        'int key, hash, mask, ct' 'int caesar, swipe, secretary, cryptic' 'int low = x & -x' \
        'int all = -x; x = x & all' 'volatile int *port = &x; *port = 0' 'x = (x & 15) | (x & ~15)'; do
        echo "int f$((number += 1))(int x) { $text; return x; }"
    done >names.c
    mlcc -O2 -w -c names.c
    is "$(mlcc explain --json names.c | jq -r '.functions[] | select(.reason | test("secrets")) | .name' | sort | xargs)" 'f1 f2 f3 f4 f5'
)
(
    claim 'C++ methods and templates are recognised too'
    cat >cipher.cc <<'END'
struct Box { unsigned nonce; template <class T> T add(const T *v, int n) { T t = nonce; for (int i = 0; i < n; i++) t += v[i] * 3; return t; } };
extern "C" unsigned sealed(Box &box, const unsigned *v, int n) { return box.add(v, n); }
extern "C" unsigned open_sum(const unsigned *v, int n) { unsigned t = 0; for (int i = 0; i < n; i++) t += v[i] * 5; return t; }
END
    unroll_all
    same -O2 -xc++ -c cipher.cc
    kept cipher.o sealed
    changed cipher.o open_sum
)
(
    claim 'a source with such code gets no profile or LTO, and a project with no other has nothing to profile'
    copy_routines
    routine_leaks profile "$REAL_CC" -O2 >/dev/null
    has profile.log 'idioms.c is not profiled: it gets no profile, LTO or inlining settings, because it holds code that may handle secrets'
    is "$(mlcc explain --json idioms.c | jq -r .mode) $(mlcc explain --json selects.c | jq -r .mode)" 'plain pgo+lto'
    secrets_build profile "$REAL_CC" -O2 './app with_mask' idioms.c
    has profile.log 'There is nothing to profile'
    test ! -e mlcc.plan
    ./app with_mask
    MLCC_SECRETS=none secrets_build profile "$REAL_CC" -O2 './app with_mask' idioms.c
    has mlcc.plan -fprofile-use
)

# write_wipe WIPE: each of two functions leaves a block on the stack, and then runs WIPE. `clear`, in their
# own file, is too large for -O2 to inline. main() fails if it finds the block's bytes.
write_wipe() {
    checks=$(if is_gcc; then echo 1; else echo 8; fi)
    cat >use.c <<END
#include <string.h>
struct state { unsigned char block[64]; unsigned *count; };
void fetch(unsigned char *), drop(unsigned *), fill_elsewhere(void *, size_t), touch_elsewhere(void *);
void clear(struct state *s) {
    if (s->count && --*s->count == 0) drop(s->count);
$(for i in $(seq "$checks"); do echo "    if (s->count && s->count[$i] > 3) drop(s->count + $i);"; done)
    for (int i = 0; i < 64; i++) s->block[i] = 0;
}
__attribute__((noinline)) void use(unsigned *count, int n) {
    for (int i = 0; i < n; i++) { struct state s; s.count = count; fetch(s.block); $1; }
}
END
    echo '#include <string.h>
        void fill_elsewhere(void *p, size_t n) { memset(p, 0, n); } void touch_elsewhere(void *p) {}' >other.c
    cat >driver.c <<'END'
void use(unsigned *, int);
void fetch(unsigned char *block) { for (int i = 0; i < 64; i++) block[i] = 0xA5; }
void drop(unsigned *count) {}
int left(void) { volatile unsigned char old[1024]; int n = 0; for (int i = 0; i < 1024; i++) n += old[i] == 0xA5; return n; }
int main(void) { use(0, 5000); return left() >= 16; }
END
    gcc -w -c driver.c -o driver.obj
}

(
    claim 'a wipe that the plain build keeps outlasts more inlining, a profile and LTO'
    for wipe in 'clear(&s)' 'fill_elsewhere(s.block, 64)' 'memset(s.block, 0, 64); touch_elsewhere(s.block)'; do
        write_wipe "$wipe"
        for route in plain default profile; do
            secrets_build $route "$REAL_CC" -O2 './app || :' use.c other.c
            ./app || fail "$wipe is lost in the $route build"
        done
    done
    MLCC_SECRETS=none secrets_build profile "$REAL_CC" -O2 './app || :' use.c other.c
    not ./app
)
finish
