#include "plugins/common/dispatch.h"

#include "plugins/common/job.h"

#include <stdio.h>
#include <string.h>

/* Each step goes to the end with the zero flag clear if something is missing. */
const char dispatch_detection[] =
    /* The processor has leaf 7. */
    "xorl %eax, %eax\n\t"
    "cpuid\n\t"
    "cmpl $7, %eax\n\t"
    "jb 1f\n\t"
    /* It has SSE3, SSSE3, SSE4.1, SSE4.2, OSXSAVE and AVX. That leaves 0 in %ecx for the rest. */
    "movl $1, %eax\n\t"
    "cpuid\n\t"
    "notl %ecx\n\t"
    "andl $0x18180201, %ecx\n\t"
    "jne 1f\n\t"
    /* The operating system saves both halves of the vector registers. */
    "xgetbv\n\t"
    "notl %eax\n\t"
    "testb $6, %al\n\t"
    "jne 1f\n\t"
    /* The processor has AVX2. */
    "movl $7, %eax\n\t"
    "cpuid\n\t"
    "notl %ebx\n\t"
    "testb $32, %bl\n"
    "1:\n\t"
    "sete %al\n\t"
    "incb %al";

bool dispatch_loop_gains(const struct dispatch_loop *loop)
{
    const bool fills = loop->stores > 0 && loop->loads == 0;
    const bool copies = loop->operations == 0;
    /* A wider vector has more lanes to move, so those moves take as long as before. */
    const bool moves_lanes = 2 * loop->lane_moves > loop->loads + loop->stores + loop->operations;
    return !fills && !copies && !moves_lanes && !loop->carries_float && !loop->is_short;
}

bool dispatch_pays(const struct dispatch_function *function)
{
    return 3 * function->gaining_work >= function->work &&
           function->gaining_work >= function->instructions &&
           function->instructions <= DISPATCH_MOST_INSTRUCTIONS;
}

char *dispatch_symbol(const char *function, bool has_debug_information)
{
    const bool hides_name = has_debug_information && strncmp(function, "_Z", 2) == 0;
    char *symbol;
    return or_exit(asprintf(&symbol, "%s%s." DISPATCH_SUFFIX, function, hides_name ? "." : "") < 0
                       ? NULL
                       : symbol);
}
