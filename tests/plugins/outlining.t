#!/bin/sh
# -fmachine-outline, on Thumb-2. The programs run under qemu. tests/plugins/short_code.t has the tests for x86-64.
. "$(dirname "$0")/../lib.sh"

thumb='-Os -march=armv7ve -mthumb'
# qemu may not be allowed to map the lowest addresses.
for_qemu='--specs=rdimon.specs -Wl,-Ttext-segment=0x100000'

# The plugin takes a while to build, so the tests share one, and with it a store.
outline_all() {
    needs_plain_build
    needs arm-none-eabi-gcc qemu-arm
    export MLCC_DIR="$scratch/store" MLCC_EFFORT=quick
    [ -d "$MLCC_DIR" ] || mlcc doctor --build-plugin arm-none-eabi-gcc
    use arm-none-eabi-gcc
    plan '*:* = -fmachine-outline'
}

# repeating NAME [FIRST_STATEMENT [CALLEE]]: a function with the same instructions four times.
repeating() {
    echo "unsigned $1(unsigned *v) { ${2:-}"
    for _ in 1 2 3 4; do echo "    v[0] = (v[1] ^ v[2] >> 3) * 77 + v[3]; v[1] += v[0] & 1020; ${3:-stir}(v);"; done
    echo '    return v[0] + v[1]; }'
}

stir='__attribute__((noipa)) void stir(unsigned *v) { v[2] = v[2] * 5 + v[0]; }'

(
    claim 'repeated instructions become a subroutine, with the same results, frames and symbols, with or without -g'
    outline_all
    {
        echo '#include <stdio.h>' && echo "$stir" && repeating mix
        printf '%s\n' 'int main(void) { unsigned v[] = {1, 2, 3, 4}; printf("%u\n", mix(v)); }'
    } >mix.c
    # shellcheck disable=SC2086 # a list of options
    {
        same $thumb -fchecking=2 -fstack-usage -c mix.c
        mlcc $thumb -g -c mix.c
        for side in plain wrapped; do arm-none-eabi-gcc $thumb $for_qemu "$top/$side/mix.o" -o $side; done
    }
    test "$(text_size "$top/wrapped/mix.o")" -lt "$(text_size "$top/plain/mix.o")"
    is "$(qemu-arm wrapped)" "$(qemu-arm plain)"
    identical mix.su
    is "$(arm-none-eabi-nm -j "$top/wrapped/mix.o")" "$(arm-none-eabi-nm -j "$top/plain/mix.o")"
    for object in mix.o "$top/wrapped/mix.o"; do arm-none-eabi-objdump -dr "$object" | sed 1,3d | cksum; done >sums
    is "$(uniq sums | wc -l) $(count fallbacks)" '1 0'
    is "$(flags_of mix.o mix)" -fmachine-outline
)
(
    claim 'unwinding from an outlined call runs the clean-up of its caller'
    outline_all
    cat >unwinds.c <<'END'
#include <setjmp.h>
#include <stdio.h>
#include <unwind.h>
static jmp_buf back;
static _Unwind_Control_Block exception;
static _Unwind_Reason_Code go_on(int version, _Unwind_Action action, _Unwind_Exception_Class class,
                                 _Unwind_Control_Block *block, _Unwind_Context *context, void *data) { return _URC_NO_REASON; }
static void leave(unsigned **v) { if ((*v)[2] % 5 == 0) { printf("cleaned up at %u\n", (*v)[0]); longjmp(back, 1); } }
__attribute__((noipa)) void stir(unsigned *v) { if (++v[2] % 5 == 0) _Unwind_ForcedUnwind(&exception, go_on, 0); }
END
    {
        echo '__attribute__((noipa))' && repeating mix '__attribute__((cleanup(leave))) unsigned *last = v;'
        printf '%s\n' 'int main(void) { static unsigned v[] = {1, 2, 3, 4}, i; setjmp(back); while (i++ < 9) printf("%u\n", mix(v)); }'
    } >>unwinds.c
    # shellcheck disable=SC2086 # a list of options
    same $thumb -fexceptions $for_qemu unwinds.c -o app
    test "$(text_size "$top/wrapped/app")" -lt "$(text_size "$top/plain/app")"
    qemu-arm "$top/plain/app" >want
    has want 'cleaned up'
    qemu-arm "$top/wrapped/app" | cmp - want
)
(
    claim 'assembly, interrupt handlers, volatile accesses and kernels are left alone, and a weak callee is not jumped to'
    outline_all
    {
        echo 'void stir(unsigned *); __attribute__((weak)) void absent(unsigned *);'
        repeating with_asm '__asm__("nop");'
        echo '__attribute__((interrupt))' && repeating handler
        echo 'void device(volatile unsigned *v) { stir(0);'
        for _ in 1 2 3 4 5 6; do echo 'v[0] = v[1]; v[2] = v[3]; v[4] = v[5];'; done
        echo 'stir(0); v[0] = 1; }'
        echo 'void kernel(unsigned *v, unsigned *end) { stir(0); while (v != end) {'
        for _ in 1 2 3 4 5 6; do echo 'v[0] = (v[1] ^ v[2] >> 3) * 77 + v[3]; v = *(unsigned **)&v[4];'; done
        echo '} stir(0); *v = 1; }'
    } >alone.c
    # shellcheck disable=SC2086 # a list of options
    same $thumb -w -c alone.c
    identical alone.o
    { echo '__attribute__((weak)) void absent(unsigned *);' && repeating optional '' absent; } >weak.c
    # shellcheck disable=SC2086 # a list of options
    same $thumb -c weak.c
    test "$(text_size "$top/wrapped/weak.o")" -lt "$(text_size "$top/plain/weak.o")"
    is "$(arm-none-eabi-objdump -r "$top/wrapped/weak.o" | grep -c 'THM_CALL *absent')" 4
)
(
    claim "it is among the decisions for size, but not against the user's -fno-crossjumping"
    outline_all
    rm mlcc.plan
    unset MLCC_MODEL MLCC_EFFORT
    { echo 'void stir(unsigned *);' && repeating mix; } >mix.c
    for case in :true -fno-crossjumping:false; do
        # shellcheck disable=SC2086 # lists of options
        mlcc $thumb ${case%:*} -c mix.c
        is "$(explained mix.o mix '.flags | any(. == "-fmachine-outline")')" "${case#*:}"
    done
)
finish
