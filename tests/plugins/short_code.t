#!/bin/sh
# The plugin's passes that shorten x86-64 code. tests/plugins/registers.t has -freassign-registers.
. "$(dirname "$0")/../lib.sh"

passes='-fplace-blocks -frebase-addresses -fexchange-registers -fmachine-outline -fchain-branches'
identify_once cc

decide() {
    plan "*:* = $*"
    export MLCC_EFFORT=quick
}

# same_results ARGUMENTS...: builds `app`, which is smaller than the plain one and prints the same.
same_results() {
    same -Os -fchecking=2 "$@" -o app
    test "$(text_size "$top/wrapped/app")" -lt "$(text_size "$top/plain/app")"
    "$top/plain/app" >want
    test -s want
    "$top/wrapped/app" | cmp - want
    is "$(count fallbacks)" 0
}

# repeating NAME [FIRST_STATEMENT [STATEMENT]]: a function with the same instructions four times,
# and after each of them a call, or else STATEMENT. Some of them use the stack frame.
repeating() {
    echo "__attribute__((noipa)) unsigned $1(unsigned *v) { unsigned w[] = {v[3], v[2], v[1], v[0]}; stir(w); ${2:-}"
    for _ in 1 2 3 4; do echo "    w[0] = (v[1] ^ w[2] >> 3) * 77 + v[3]; v[1] += w[0] & 1020; ${3:-stir(w);}"; done
    echo '    stir(w); return w[0] + v[1]; }'
}

stir='__attribute__((noipa)) void stir(unsigned *v) { v[2] = v[2] * 5 + v[0]; }'
sometimes='if (w[0] & 4) stir(v);'

# mixed.c: a program in which each of the passes finds work.
write_mixed() {
    {
        printf '%s\n' '#include <stdio.h>' "$stir"
        repeating ending_in_calls
        repeating between_branches '' "$sometimes"
        cat <<'END'
struct large { char padding[500]; unsigned near[40]; long double wide[4]; } large;
unsigned table[8];
__attribute__((noipa)) unsigned fields(struct large *p, int i)
{
    p->near[0] += i; p->near[9] ^= p->near[i & 7]; p->near[39] -= p->near[1]; p->near[3] = p->near[5] + 1;
    p->wide[0] = p->wide[1] * 3 + i; p->wide[1] = p->wide[0] - p->wide[2];
    table[0] += i; table[3] ^= table[1]; table[5] -= table[0]; table[1] += table[7] + 3;
    return p->near[0] + p->near[39] + table[5] + (unsigned)(long)p->wide[1];
}
__attribute__((noipa)) unsigned checks(unsigned *v, unsigned n)
{
END
        for i in $(seq 24); do
            echo "    if ((v[$((i % 4))] + n) % 61 == $i) goto failed;"
            echo "    if (__builtin_expect((n & 31) == $i, 0)) { v[1] += $i; stir(v); } n = n * $((2 * i + 3)) + v[2];"
        done
        cat <<'END'
    return n;
failed:
    stir(v);
    return v[2] * 3;
}
#define UNLIKELY(i) case i: if (__builtin_expect(v[i % 4] % 7 == 1, 0)) { stir(v); n += v[2] >> i; } v[0] += n * (77 + i) ^ v[3]; v[1] ^= v[0] / (n | i); break;
__attribute__((noipa)) unsigned cases(unsigned *v, unsigned n)
{
    switch (n % 9) { UNLIKELY(1) UNLIKELY(2) UNLIKELY(3) UNLIKELY(4) UNLIKELY(5) UNLIKELY(6) UNLIKELY(7) UNLIKELY(8) }
    return v[1] + n;
}
unsigned mixed(unsigned n)
{
    unsigned v[] = {n, 2, 3, 4};
    const unsigned first = ending_in_calls(v), second = between_branches(v), third = checks(v, cases(v, n));
    return first + second * 3 + third * 5 + fields(&large, n % 9);
}
#ifndef NO_MAIN
int main(void) { for (unsigned n = 0; n < 30; n++) printf("%u\n", mixed(n * n)); }
#endif
END
    } >mixed.c
}

for flag in $passes; do
    (
        claim "$flag makes a program smaller, with the same results"
        write_mixed
        decide "$flag"
        same_results mixed.c
    )
done
(
    claim 'together they keep the results with a frame pointer, in a library, without PIE and in Intel syntax'
    write_mixed
    decide "$passes"
    for options in -fno-omit-frame-pointer -fPIC '-fPIC -fno-plt' '-fno-pie -no-pie' -masm=intel \
        '-fcf-protection -fstack-protector-all'; do
        # shellcheck disable=SC2086 # a list of options
        same_results $options mixed.c
    done
)
(
    claim 'they keep stack frames and symbols, and give the same code with debugging information'
    write_mixed
    decide "$passes"
    same -Os -fstack-usage -c mixed.c
    identical mixed.su
    is "$(nm -j "$top/wrapped/mixed.o")" "$(nm -j "$top/plain/mixed.o")"
    mlcc -Os -g -c mixed.c
    for object in mixed.o "$top/wrapped/mixed.o"; do objdump -dr "$object" | sed 1,3d | cksum; done >sums
    is "$(uniq sums | wc -l) $(count fallbacks)" '1 0'
)
(
    claim "from every instruction, an unwinder finds the caller and the caller's registers"
    write_mixed
    decide "$passes"
    cat >steps.c <<'END'
#include <signal.h>
#include <stdio.h>
#include <unwind.h>
enum { DWARF_RBX = 3, MARK = 12345 };
unsigned mixed(unsigned);
extern const char after_call[];
static unsigned steps, lost;
static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *found)
{
    if (_Unwind_GetIP(frame) != (_Unwind_Ptr)after_call) return _URC_NO_REASON;
    *(int *)found = _Unwind_GetGR(frame, DWARF_RBX) == MARK;
    return _URC_END_OF_STACK;
}
static void on_step(int number) { int found = 0; _Unwind_Backtrace(visit, &found); steps++; lost += !found; }
/* Calls mixed() with the trap flag set, so that a signal follows each instruction. */
void stepped(unsigned);
__asm__(".text; stepped: .cfi_startproc; .cfi_undefined rip; push %rbx; mov $12345, %ebx; pushf; orl $256, (%rsp); popf\n"
        "call mixed; after_call: pushf; andl $~256, (%rsp); popf; pop %rbx; ret; .cfi_endproc");
int main(void) { signal(SIGTRAP, on_step); stepped(7); printf("%d %u\n", steps > 200, lost); }
END
    cc -c steps.c
    for options in '' -fno-omit-frame-pointer; do
        mlcc -Os $options -DNO_MAIN -c mixed.c
        is "$(flags_of mixed.o between_branches | grep -o -e -fmachine-outline)" -fmachine-outline
        cc steps.o mixed.o -o steps
        # The three instructions that clear the flag are outside the call.
        is "$(./steps)" '1 3'
    done
)
(
    claim 'an exception passes through an outlined call, and runs the destructors'
    decide "$passes"
    {
        cat <<'END'
#include <cstdio>
struct last { unsigned *v; ~last() { std::printf("left at %u\n", v[1]); } };
__attribute__((noipa)) void stir(unsigned *v) { static int calls; v[2] = v[2] * 5 + v[0]; if (++calls % 11 == 0) throw v[2]; }
END
        repeating mix 'last guard{v};'
        printf '%s\n' 'int main() { unsigned v[] = {1, 2, 3, 4}; for (int i = 0; i < 20; i++)' \
            'try { std::printf("%u\n", mix(v)); } catch (unsigned n) { std::printf("caught %u\n", n); } }'
    } >throws.cc
    use g++
    same_results throws.cc
    has want caught
)
(
    claim 'nothing is outlined over the red zone, beside assembly, for x87, in a kernel, or with hardened returns'
    decide -fmachine-outline
    {
        echo 'void stir(unsigned *);'
        repeating with_asm '__asm__("nop");'
        echo 'unsigned red_zone(unsigned *v, long a, long b, long c, long d, long e) { unsigned w[8] = {0};'
        for i in 1 2 3 4; do echo "w[v[0] & 7] += (v[1] ^ v[2] >> 3) * 77 + a * b + c * d + e; if (v[$i] & 1) v[9] = a++ * b++ * c++ * d++ * e++;"; done
        echo 'return w[v[5] & 7]; }'
    } >alone.c
    same -Os -c alone.c
    code_of "$top/plain/alone.o" red_zone | grep -e '-0x.*(%rsp'
    identical alone.o
    {
        echo 'void stir(unsigned *); void wide(long double *v, unsigned *w) { stir(w);'
        for i in 1 2 3 4; do echo "v[0] = v[1] * v[2] + v[3] / v[4]; if (w[$i]) stir(w + $i);"; done
        echo 'stir(w); *w = 0; }'
    } >x87.c
    same -Os -c x87.c
    identical x87.o
    { echo 'void stir(unsigned *);' && repeating mix; } >mix.c
    for options in '-mcmodel=kernel -fno-pie' -mharden-sls=return '-mfunction-return=thunk -fcf-protection=none'; do
        # shellcheck disable=SC2086 # a list of options
        same -Os $options -c mix.c
        identical mix.o
    done
)
(
    claim 'in a loop, only a sequence that ends in a call is outlined'
    decide -fmachine-outline
    {
        echo 'void stir(unsigned *);'
        repeating calling 'while (v[7]--) {' | sed '$s/^/}/'
        repeating branching 'while (v[7]--) { stir(v);' 'if (w[0] & 4) v[w[1]]++;' | sed '$s/^/}/'
    } >loops.c
    same -Os -c loops.c
    changed loops.o calling
    kept loops.o branching
)
(
    claim "they are among the decisions for size, but not for speed, nor against the user's options"
    write_mixed
    against='-fno-reorder-blocks -fno-section-anchors -fno-peephole2 -fno-crossjumping -fno-thread-jumps'
    for case in -Os:5 -O2:0 "-Os $against:0"; do
        # shellcheck disable=SC2086 # a list of options
        mlcc ${case%:*} -c mixed.c
        is "$(mlcc explain --json mixed.o | jq --arg all "$passes" '[.functions[].flags[]] | unique |
            map(select(IN($all | split(" ")[]))) | length')" "${case#*:}"
    done
)
finish
