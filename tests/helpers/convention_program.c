/* convention_program SEED FAMILY [integer]: prints a random program whose functions differ in how
 * they are called, entered and left: in their attributes, arguments, frames and exceptions. It is
 * valid as C with -fexceptions and as C++, and tests/plugins/conventions/driver.cc runs it. With
 * `integer` it is for -mgeneral-regs-only, and also has functions that must keep every register. */
#include "base/array.h"
#include "base/hash.h"
#include "base/rng.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FUNCTIONS = 7, MOST_STATEMENTS = 7, HANDLERS = 3 };

static struct hash rng;
static bool is_gcc;

#define PICK(array) (array)[rng_below(&rng, COUNT_OF(array))]

/* Goes with an attribute for which a compiler writes wrong unwind tables; see
 * conventions/driver.cc. */
#define WRONG_TABLES ", section(\"wrong_tables\")"

/* Such an attribute is for GCC alone if it starts with '<', and for Clang alone with '>'. */
// clang-format off
static const char *const attributes[] = {
    "aligned(64)", "always_inline", "cold", "flatten", "force_align_arg_pointer",
    "hot", "<ms_abi", (">ms_abi" WRONG_TABLES), "no_instrument_function", "no_stack_protector", "noinline",
    "nonnull", "patchable_function_entry(3)", "returns_twice", "section(\"other\")", "sysv_abi",
    "target(\"sse4.2\")", "used", "visibility(\"hidden\")", "warn_unused_result", "weak",
    "<cf_check", ("<function_return(\"thunk-inline\")" WRONG_TABLES),
    ("<indirect_branch(\"thunk-inline\")" WRONG_TABLES), ("<ms_hook_prologue" WRONG_TABLES),
    "<no_icf", "<no_reorder", "<noclone", "<noipa", "<noplt",
    "<optimize(\"no-tree-pre\")", "<stack_protect", "<zero_call_used_regs(\"used-gpr\")",
    ">disable_tail_calls", (">minsize" WRONG_TABLES), ">nodebug", ">regcall",
    ">swiftcall", ">vectorcall"};
// clang-format on

/* In each, `v` and `n` are the data and their number, and `s` gets the other arguments. */
static const struct signature {
    const char *result, *parameters, *arguments, *start, *end, *value;
} signatures[] = {
    {"unsigned", "", "", "", "return s;", ""},
    {"unsigned", "", "", "", "return s;", ""},
    {"unsigned", ", long a, long b, long c, long d, long e, char f", ", s, 2, 3, s + 4, 5, 6",
     "s += a * b + c * d + e * f;", "return s;", ""},
    {"unsigned", ", struct triple t", ", triple_of(s)", "s += t.a + t.b * t.c;", "return s;", ""},
    {"unsigned", ", struct packed p, aligned_int a", ", packed_of(s), 9", "s += p.word + a;",
     "return s;", ""},
    {"struct triple", "", "", "", "return triple_of(s);", ".c"},
    {"unsigned", ", const char *kinds, ...", ", \"ilsi\", 1, 2L, \"text\", s",
     "va_list rest; va_start(rest, kinds);\n"
     "    for (; *kinds; kinds++) switch (*kinds) {\n"
     "        case 'i': case 'k': s += va_arg(rest, unsigned); break;\n"
     "        case 'l': (void)va_arg(rest, long); break;\n"
     "        case 's': case 'z': s += *va_arg(rest, const char *); break;\n"
     "        default: s--; }\n"
     "    va_end(rest);",
     "return s;", ""},
};

/* Each defines `w`, of at least eight elements. */
static const char *const frames[] = {
    "unsigned *const w = v + 32;",
    "unsigned *const w = v + 32;",
    "unsigned w[8]; fill(w, s);",
    "unsigned w[3000]; fill(w, s);",
    "unsigned w[16] __attribute__((aligned(64))); fill(w, s);",
    "struct wide x; unsigned *const w = x.words; fill(w, s);",
    "unsigned w[n + 8]; fill(w, s);",
    "unsigned *const w = (unsigned *)__builtin_alloca(4 * n + 32); fill(w, s);",
    "struct wide x; fill(x.words, s); unsigned w[n + 8]; fill(w, x.words[n & 7]);",
    "unsigned w[8] = {1, 2, 3, s, v[9]};",
};

#define MIX "w[0] = (v[1] ^ w[2] >> 3) * 77 + v[3]; v[1] += w[0] & 1020; "
#define KERNEL "for (int i = 0; i < n; i++) v[i] = v[i] * 3 + (s ^ i) * v[i + 64];"

static const char *const statements[] = {
    KERNEL,
    "for (int i = 0; i < n; i++) s += v[i] * v[i] ^ 5;",
    "for (int i = 0; i < n; i++) { unsigned a = v[i], b = w[i & 7]; v[i] = s & 1 ? a : b + 1; }",
    "for (int i = 0; i < n; i++) if (v[i] & 4) w[i & 7] = s; else w[i & 7] = v[i] + 1;",
    "for (int i = 0; i < n; i++) s = (int)v[i] < 0 ? (unsigned)((int)(s >> 8) + i) : s;",
    MIX "note(w[0]); " MIX "note(w[0]); " MIX "note(w[0]);",
    MIX "if (w[0] & 4) note(s); " MIX "if (w[0] & 8) note(s); " MIX "if (s & 1) note(n);",
    "s += four(1, 2, 3, s) ^ four(4, 5, -6, n);",
    "v[100] += s; v[101] ^= v[103]; v[102] += v[104]; s += v[105] + v[100];",
    "switch (s % 7) { case 0: s += w[1]; break; case 1: note(3); break; case 2: s *= 5; break;\n"
    "    case 3: w[2] = s; break; case 5: s ^= w[3]; break; default: s++; }",
    "may_throw(s);",
    "{ GUARD(s); " KERNEL " may_throw(v[0]); }",
    "TRY { " KERNEL " may_throw(s + 1); s += w[1]; } CATCH { s += 99; }",
    "s += w[s & 7]; for (int i = 0; i < 8; i++) w[i] = 0;",
    "s += ((aliasing_short *)v)[3] + ((struct packed *)v)->word;",
};

static const char *pick_attribute(void)
{
    const char *const name = rng_below(&rng, 3) == 0 ? "" : PICK(attributes);
    if (*name == '<' || *name == '>')
        return (*name == '<') == is_gcc ? name + 1 : "";
    return name;
}

static void print_call(const struct signature *const *all, size_t callee)
{
    printf("    s += f%zu(v, n%s)%s;\n", callee, all[callee]->arguments, all[callee]->value);
}

static void print_function(const struct signature **all, size_t number)
{
    const struct signature *const own = all[number] = &PICK(signatures);
    const char *attribute = pick_attribute();
    const bool has_varargs = strstr(own->parameters, "...");
    /* va_start is for the usual convention. */
    if (has_varargs && string_matches(attribute, "always_inline ms_abi* *call"))
        attribute = "";
    const char *const linkage = string_equal(attribute, "always_inline") ? "static inline"
                                : string_matches(attribute, "weak vis*") || rng_below(&rng, 2)
                                    ? ""
                                    : "static";
    printf("%s __attribute__((%s)) %s f%zu(unsigned *v, int n%s)\n{\n", linkage, attribute,
           own->result, number, own->parameters);
    printf("    unsigned s = v[%zu];\n    %s\n    %s\n", number, own->start, PICK(frames));
    for (size_t left = 1 + rng_below(&rng, MOST_STATEMENTS); left > 0; left--)
        printf("    %s\n", PICK(statements));
    if (number > 0 && rng_below(&rng, 2))
        print_call(all, rng_below(&rng, number));
    printf("    s += w[1];\n    %s\n}\n\n", own->end);
}

/* A function that keeps every register. The driver checks that it does. */
static void print_handler(size_t number, bool is_interrupt)
{
    static const char *const steps[] = {
        "y += poll();",  "z = table[z & 255];", "u ^= x * 3;",    "x += cells[2] * y;",
        "cells[1] = x;", "cells[0] = y + 3;",   "cells[3] = u;",  "if (z & 1) u += poll();",
        "cells[2] = z;", "y = y << 3 ^ z;",     "cells[1] += 5;", "z += table[u & 255] * x;"};
    printf("__attribute__((%s)) void handler%zu(%s)\n{\n"
           "    unsigned x = cells[3], y = cells[2], z = cells[1], u = cells[0];\n",
           is_interrupt ? "interrupt" : "no_caller_saved_registers", number,
           is_interrupt ? "void *frame" : "void");
    for (size_t left = 4 + rng_below(&rng, 10); left > 0; left--)
        printf("    %s\n", PICK(steps));
    printf("    cells[0] = x + y + z + u;\n}\n\n");
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return EXIT_FAILURE;
    rng = (struct hash){strtoull(argv[1], NULL, 10), 0};
    is_gcc = string_after(argv[2], "gcc");
    const size_t handlers = argc > 3 ? HANDLERS : 0;
    const struct signature *all[FUNCTIONS];
    puts("#include \"subject.h\"\n");
    for (size_t i = 0; i < FUNCTIONS; i++)
        print_function(all, i);
    for (size_t i = 0; i < handlers; i++)
        print_handler(i, i % 2 == 0);
    puts("unsigned subject(unsigned *v, int n)\n{\n    unsigned s = 1;");
    for (size_t i = 0; i < FUNCTIONS; i++) {
        puts("    TRY {");
        print_call(all, i);
        puts("    } CATCH { s++; }");
    }
    for (size_t i = 0; i < handlers; i++)
        printf("    s += changed_registers((void *)handler%zu, %d);\n", i, i % 2 == 0);
    puts("    return s;\n}");
    return EXIT_SUCCESS;
}
