#!/bin/sh
# -freassign-registers, on x86-64. tests/plugins/firmware.t has the tests for Thumb-2.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../random.sh"

reassign_all() {
    plan '*:* = -freassign-registers'
    export MLCC_EFFORT=quick
}

(
    claim 'real code gets smaller and keeps its stack frames, with or without debugging information'
    reassign_all
    cp "$tests/../base/text.c" .
    export CPATH="$tests/.."
    same -Os -D_GNU_SOURCE -fchecking=2 -fstack-usage -c text.c
    identical text.su
    test "$(text_size "$top/wrapped/text.o")" -lt "$(text_size "$top/plain/text.o")"
    mlcc -Os -D_GNU_SOURCE -g -c text.c
    for object in text.o "$top/wrapped/text.o"; do objdump -dr "$object" | sed 1,3d | cksum; done >sums
    is "$(uniq sums | wc -l) $(count fallbacks)" '1 0'
)
(
    claim 'the value with most 32-bit uses leaves the registers that need a prefix'
    reassign_all
    cat >busy.c <<'END'
int next(void), take(long *, long *, long *);
int busy(long *a, long *b, long *c, int n)
{
    while (take(a, b, c) && take(b, c, a) && take(c, a, b) && take(a, c, b))
        n = ((n ^ next()) * 9 + next()) & next();
    return n;
}
int idle(void) { return 1; }
END
    same -Os -c busy.c
    code_of "$top/plain/busy.o" busy | grep 'r1[2-5]d'
    code_of "$top/wrapped/busy.o" busy >code
    not grep 'r1[2-5]d' code
    kept busy.o idle
)
(
    claim "it is among the decisions for size, but not for speed, nor against the user's option"
    cp "$tests/../base/text.c" .
    export CPATH="$tests/.."
    for case in -Os:true -O2:false '-Os -fno-rename-registers:false'; do
        # shellcheck disable=SC2086 # a list of options
        mlcc ${case%:*} -D_GNU_SOURCE -c text.c
        is "$(mlcc explain --json text.o | jq '[.functions[].flags[]] | any(. == "-freassign-registers")')" "${case#*:}"
    done
)
(
    claim 'values survive a thrown exception'
    reassign_all
    cat >throws.cc <<'END'
#include <cstdio>
__attribute__((noipa)) static int risky(int n) { if (n % 7 == 3) throw n; return n * 5; }
__attribute__((noipa)) static unsigned mix(long a, long b, long c, unsigned x, unsigned y)
{
    for (int i = 0; i < 40; i++) {
        try { x = (x ^ risky(i)) * 3 + y; y = (y + risky(i + a)) ^ x; } catch (int n) { y = y * 7 + n + (x >> 3); a += b; b ^= c; c += a; }
    }
    return x + y + a + b + c;
}
int main() { std::printf("%u\n", mix(1, 2, 3, 4, 5)); }
END
    use g++
    same -Os throws.cc -o app
    not cmp -s "$top/plain/app" "$top/wrapped/app"
    is "$("$top/wrapped/app")" "$("$top/plain/app")"
)
(
    claim "Csmith's programs print the same for size"
    needs csmith
    for seed in 1001 1002 1005 1006; do
        is "$seed $(differ $seed gcc size)" "$seed same"
        cmp -s plain decided || echo $seed >>changed
    done
    test -s changed
    is "$(count fallbacks)" 0
)
finish
