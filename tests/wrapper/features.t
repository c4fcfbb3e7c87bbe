#!/bin/sh
# The features, on functions small enough to count by eye.
. "$(dirname "$0")/../lib.sh"

# features FILE FUNCTION GROUP NAME...
features() {
    filter=".features.$3"
    file=$1 function=$2
    shift 3
    explained "$file" "$function" "$filter | [$(printf '.%s,' "$@" | sed 's/,$//')] | join(\" \")"
}

names() {
    mlcc explain --json "$1" | jq -r '[.functions[].name] | join(" ")'
}

(
    claim 'source features count loops, bounds, branches, calls, operations and accesses'
    cat >nest.c <<'END'
#define ONCE(x) do { x; } while (0)
struct cell { int value; };
int other(int);
static int inner(int *p) { while (*p) p++; return *p; }
int nest(int *restrict a, const struct cell *c, int n)
{
    int total = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 64; j++)
            a[j] = a[j] * 3 + (i << 2);
        if (c->value > i && n / 2)
            ONCE(total += other(i) + inner(a));
    }
    return total;
}
END
    mlcc -O2 -c nest.c
    is "$(features nest.c nest source loops loop_depth innermost_loops simple_loops)" '2 2 1 1'
    is "$(features nest.c nest source constant_bound_loops largest_constant_bound)" '1 64'
    is "$(features nest.c nest source parameters pointer_parameters restrict_qualifiers)" '3 2 1'
    is "$(features nest.c nest source ifs logical_operations calls local_calls loop_calls)" '1 1 2 1 2'
    is "$(features nest.c nest source multiplications divisions shifts comparisons)" '1 1 1 3'
    is "$(features nest.c nest source subscripts member_accesses stores callee_loop_depth)" '2 1 1 2'
    is "$(features nest.c inner source is_static dereferences callers call_loop_depth)" '1 2 1 1'
)
(
    claim 'ELF features agree with the disassembler'
    echo 'int get(int); int calls(int n) { volatile int b[40]; b[n] = get(1); return get(b[2]) + 1; }' >>loops.c
    export MLCC_MODEL=none
    mlcc -O3 -c loops.c
    is "$(features loops.c sum elf size)" "$((0x$(nm -S loops.o | awk '$4 == "sum" { print $2 }')))"
    is "$(features loops.c sum elf vector)" "$(code_of loops.o sum | grep -c xmm)"
    is "$(features loops.c twice elf instructions backward_branches vector)" '2 0 0'
    is "$(features loops.c calls elf calls relocations stores loads)" '2 2 1 1'
    test "$(features loops.c calls elf frame_size)" -ge 160
    test "$(features loops.c calls elf stack_accesses)" -ge 2
    mlcc -O2 -c loops.c
    is "$(features loops.c sum elf backward_branches shortest_loop loop_instructions)" '1 4 4'
)
(
    claim 'there are 78 IR features, and -g changes none'
    cat >>loops.c <<'END'
int global, *cursor;
void *five(void *, int, int, int, int);
void *mixed(int (*f)(int), double *d) { *d = *d * 1.5; global = f(*cursor); five(&global, 1, 0, 2, 3); return mixed; }
END
    mlcc -O2 -c loops.c
    is "$(explained loops.c sum '.features.ir | length')" 78
    is "$(features loops.c sum ir ft1_blocks ft3_blocks_2_successors ft16_edges ft20_conditional_branches)" '4 1 5 1'
    is "$(features loops.c sum ir ft35_pointer_arithmetic ft36_indirect_references)" '1 1'
    [ "$(gcc -dumpversion)" != 12 ] || is "$(features loops.c sum ir ft28_blocks_no_phis)" 2
    is "$(features loops.c mixed ir ft19_direct_calls ft39_indirect_calls ft23_float_operations)" '1 1 1'
    is "$(features loops.c mixed ir ft37_variable_addresses ft38_function_addresses ft43_calls_with_many_arguments)" '1 1 1'
    is "$(features loops.c mixed ir ft53_global_variables ft55_global_pointers ft46_constants_zero)" '2 1 1'
    mlcc explain --json loops.c | jq '[.functions[].features]' >want
    mlcc -O2 -g -c loops.c
    mlcc explain --json loops.c | jq '[.functions[].features]' | diff want -
)
(
    claim 'functions are found in every style, and system headers are skipped'
    cat >styles.c <<'END'
#include <stdlib.h>
#include <ctype.h>
#define MAKE(name) int made_##name(void) { return 1; }
MAKE(one)
char *old(a, f) char *a; int (*f)(); { return a + f(); }
struct __attribute__((packed)) pair { int a, b; } table[] = {{1, 2}, {3, 4}};
struct pair by_value(void) { return (struct pair){isdigit('}'), "{"[0]}; }
int (*chooser(int which))(void) { return which ? made_one : NULL; }
size_t (wrapped)(int x) { return ({ __typeof__(x) y = x; y; }); }
#if 1
int __attribute__((cold)) split(void) {
#else
int never(int x) {
#endif
    return 0;
}
END
    mlcc -O2 -c styles.c
    is "$(names styles.c)" 'made_one old by_value chooser wrapped split'
    is "$(features styles.c old source parameters calls)" '2 1'
)
(
    claim 'objects for other machines, and with very many sections, are read for their sizes alone'
    use "$old_clang"
    plan '*:* = none'
    for target in i686-linux-gnu powerpc-linux-gnu s390x-linux-gnu aarch64_be-linux-gnu; do
        same -O2 -target $target -c loops.c
        all_identical
        is "$(explained "$ran/loops.c" sum .size)" "$(readelf -sW ../plain/loops.o | awk '$8 == "sum" { print $3 }')"
    done
    is "$(explained "$ran/loops.c" sum '.features.elf.instructions // 0')" 0
    use gcc
    { seq -f '__asm__(".section .s%g; .byte 0; .text");' 66000 && cat loops.c; } >sections.c
    same -O2 -ffunction-sections -c sections.c
    all_identical
    is "$(explained "$ran/sections.c" sum .size)" "$(readelf -sW ../plain/sections.o | awk '$8 == "sum" { print $3 }')"
)
finish
