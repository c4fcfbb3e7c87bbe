/* float_program SEED: writes a random floating-point program into the current folder. It is
 * kernels.c and sometimes outer.c, to be linked with tests/plugins/floating_point/driver.c. A seed
 * gives the same program on every machine.
 *
 * Each kernel has a shape that invites one of the transformations in
 * docs/internals/floating-point.md. A program uses only a few shapes and kinds of operation,
 * because a single hazard makes mlcc cautious with a whole function, which would hide its mistakes
 * about the others. */
#include "base/text.h"
#include "tests/helpers/chance.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_KERNELS = 4 };

static const char *type, *suffix; /* of the current kernel: "float" and "f", or "double" and "" */
static unsigned libm_percent;     /* of the operations in an expression */
static struct text helpers, outer;

static const char *literal(void)
{
    const unsigned hundredths = 11 + below(400);
    return string_format("%u.%02u%s", hundredths / 100, hundredths % 100, suffix);
}

static const char *expand(const char *pattern, const char *leaves, unsigned depth);

/* `leaves` has the operands that it may use, separated by semicolons. */
// NOLINTNEXTLINE(misc-no-recursion): each level has a smaller `depth`.
static const char *expression(const char *leaves, unsigned depth)
{
    if (depth == 0) {
        const struct strings choices = strings_split(leaves, ";");
        return expand(pick(choices.items, choices.count), leaves, 0);
    }
    const char *const pattern =
        below(100) < libm_percent
            ? PICK("`cbrt$(@)", "`sin$(@)", "`cos$(@)", "`tan$(@)", "`sinh$(`atan$(@))",
                   "`tanh$(@)", "`erfc$(@)", "`expm1$(`atan$(@))", "`log10$(`fabs$(@))",
                   "`asinh$(@)", "`hypot$(@, #)", "`atan2$(@, @)", "`pow$(`fabs$(@), #)",
                   "`sqrt$(`fabs$(@))")
            : PICK("(@ * # + @)", "(@ * @ + #)", "(@ * @ - @)", "(@ + @)", "(@ - #)", "(@ * @)",
                   "(@ / #)", "(@ * @ + @ * @)");
    return expand(pattern, leaves, depth - 1);
}

/* In a pattern, @ stands for an expression, # for a literal, ~ for the type, $ for its suffix, and
 * a backquote for the prefix of a built-in function. ^ is the length of a short loop. */
// NOLINTNEXTLINE(misc-no-recursion): as for expression()
static const char *expand(const char *pattern, const char *leaves, unsigned depth)
{
    struct text out = {0};
    const char *const length =
        PICK("3", "6", "8", "12", "16", "20", "30", "39", "48", "100", "103", "180", "256");
    for (const char *at = pattern; *at; at++) {
        switch (*at) {
        case '@':
            text_add(&out, expression(leaves, depth > 0 ? depth - below(2) * (depth > 1) : 0));
            break;
        case '#':
            text_add(&out, literal());
            break;
        case '~':
            text_add(&out, type);
            break;
        case '$':
            text_add(&out, suffix);
            break;
        case '`':
            text_add(&out, "__builtin_");
            break;
        case '^':
            text_add(&out, length);
            break;
        default:
            text_append(&out, at, 1);
        }
    }
    return text_string(&out);
}

#define SHORT_LOOP "for (int i = 0; i < ^; i++) "
#define LOOP "for (int i = 0; i < n; i++) "
#define COUNTER "(~)(i + 1);(i + #)"
#define ELEMENTS "x[i];x[i + 1];x[n - i];a"

/* A kernel reads x, a and n, and writes y. It may call helper(), whose body is given beside its
 * own.
 */
static const struct shape {
    const char *body, *leaves, *helper;
} shapes[] = {
    /* Values that become constants when a loop is unrolled or a path is copied. */
    {SHORT_LOOP "y[i] = @;", COUNTER, NULL},
    {SHORT_LOOP "y[i] = i * # + #;", "", NULL},
    {SHORT_LOOP "y[i] = (i + #) * # + x[i];", "", NULL},
    {SHORT_LOOP "y[i] = x[i] + @;", COUNTER, NULL},
    {"~ t = #; " SHORT_LOOP "{ y[i] = @; t += #; }", "t", NULL},
    {"static const ~ t[] = {#, #, #, #, #, #, #, #}; " SHORT_LOOP "y[i] = @;", "t[i & 7]", NULL},
    {"~ t[^]; " SHORT_LOOP "t[i] = i + #; " SHORT_LOOP "y[i] = @;", "t[i]", NULL},
    {SHORT_LOOP "y[i] = i + #; " SHORT_LOOP "y[i + 100] = @;", "y[i]", NULL},
    {LOOP "{ ~ t = x[i] > 1 ? # : #; y[i] = @; }", "t", NULL},
    {LOOP "{ ~ t = n & 1 ? # : x[i]; y[i] = @; }", "t", NULL},
    {LOOP "{ ~ t = x[i]; y[i] = t == 1.75$ ? @ : t; }", "t", NULL},
    {"~ t = #; " LOOP "{ y[i] = @; t = x[i]; }", "t", NULL},
    /* Math calls in long loops, beside or around a loop that gains from other options. */
    {LOOP "y[i] = @; " LOOP "y[i + 300] += a * x[i];", COUNTER, NULL},
    {SHORT_LOOP "y[i] = @; " LOOP "y[i + 300] += a * x[i];", COUNTER, NULL},
    {LOOP "{ y[i] = i & 1 ? @ : a; for (int j = 0; j < ^; j++) y[j + 300] += x[j]; }", COUNTER,
     NULL},
    {LOOP "{ y[i] = @; for (int j = 0; j <= i; j++) y[j + 300] += x[j]; }", COUNTER, NULL},
    {"int k = 0; for (int j = 0; j < 12; j++) k += j * j % 5; for (int i = 0; i < k; i++) y[i] = "
     "@;",
     COUNTER, NULL},
    {"int k = 1; for (int j = 0; j < 12; j++) k &= j * j % 5; " LOOP "y[i] = @;", "(i * k + #)",
     NULL},
    {"for (int j = 0; j < 3; j++) " LOOP "y[j * 300 + i] = @;", "(i * j + #);(j + #)", NULL},
    /* Plain numeric loops, sums and recurrences. */
    {LOOP "y[i] += a * x[i];", "", NULL},
    {SHORT_LOOP "y[i] += a * x[i]; " SHORT_LOOP "y[i + 300] += a * x[i];", "", NULL},
    {SHORT_LOOP "y[i] += # * x[i]; " SHORT_LOOP "y[i + 300] += a * x[i];", "", NULL},
    {"for (int j = 0; j < n / 60; j++) " SHORT_LOOP "y[j * 300 + i] += a * x[i];", "", NULL},
    {"for (int j = 0; j < n / 60; j++) " SHORT_LOOP "y[i] += x[j] * x[j * 200 + i];", "", NULL},
    {LOOP "y[i] = x[i] * # + y[i + 300]; " LOOP "y[i + 300] = a + x[i] * x[i + 1];", "", NULL},
    {LOOP "y[i] = @;", ELEMENTS, NULL},
    {LOOP "if (x[i] > 1) y[i] = @;", ELEMENTS, NULL},
    {LOOP "{ ~ t = x[i] * a; if (x[i + 1] > 1) t += x[i + 2]; y[i] = t; }", "", NULL},
    {"for (int j = 0; j < 4; j++) " SHORT_LOOP "y[j * 100 + i] = x[j] * a + @;", "x[i]", NULL},
    {"~ s = a; " LOOP "s += @; *y = s;", ELEMENTS, NULL},
    {LOOP "*y += x[i] * x[i + 1];", "", NULL},
    {LOOP "y[i + 1] = y[i] + #;", "", NULL},
    {"~ s = 0; _Pragma(\"omp simd reduction(+ : s)\") " LOOP "s += @; *y = s;", ELEMENTS, NULL},
    /* Complex numbers, by hand and built in. */
    {"for (int i = 0; i < n; i++) { ~ p = x[2 * i], q = x[2 * i + 1], r = x[2 * i + 300], "
     "s = x[2 * i + 301]; y[2 * i] = p * r - q * s; y[2 * i + 1] = p * s + q * r; }",
     "", NULL},
    {SHORT_LOOP "{ ~ _Complex z = `complex(i + #, i + #) * `complex(#, #); "
                "y[2 * i] = __real__ z; y[2 * i + 1] = __imag__ z; }",
     "", NULL},
    {SHORT_LOOP "{ ~ _Complex z = `complex(i + #, #) / `complex(#, i + #); "
                "y[2 * i] = __real__ z; y[2 * i + 1] = __imag__ z; }",
     "", NULL},
    {LOOP "{ ~ _Complex z = `complex(x[i], a) * `complex(x[i + 1], x[i + 2]); "
          "y[2 * i] = `cabs$(z); y[2 * i + 1] = __imag__ z; }",
     "", NULL},
    {SHORT_LOOP "y[i] = __real__ `cexp$(`complex(i / #, #)) + `cabs$(`complex(i + #, #));", "",
     NULL},
    /* Calls that are rewritten. */
    {LOOP "for (int k = -1; k < 3; k++) y[4 * i + k + 1] = `pow$(x[i], k);", "", NULL},
    {LOOP "y[i] = `pow$(n & 1 ? 8 : 10, x[i]) + `pow$(x[i], 2);", "", NULL},
    {SHORT_LOOP "y[i] = `powi$(x[i], i) + `powi$(x[i], 23);", "", NULL},
    {LOOP "{ y[i] = `sin$(x[i]); if (n & 2) y[i + 300] = `cos$(x[i]); }", "", NULL},
    {LOOP "y[i] = `fmax$(x[i] * 0, x[i + 1] * -0.0$);", "", NULL},
    {SHORT_LOOP "y[i] = `fmin$(i & 1 ? 0.0$ : -0.0$, i & 2 ? 0.0$ : -0.0$);", "", NULL},
    /* Other precisions and rounding modes. */
    {SHORT_LOOP "y[i] = (~)(`cbrtl(i + #) * 1024 - (int)(`cbrtl(i + #) * 1024));", "", NULL},
    {LOOP "{ small h = x[i], g = a; y[i] = (small)(h * g + h); }", "", NULL},
    {"for (int i = 0; i < 4; i++) { fesetround(i & 1 ? FE_UPWARD : FE_DOWNWARD); y[i] = @; } "
     "fesetround(FE_TONEAREST);",
     "a;(~)(i + 1)", NULL},
    /* Constants and products that cross a call. */
    {"y[0] = helper(#); y[1] = helper(#); y[2] = helper(#); y[3] = helper(#); y[4] = helper(a);",
     "v", "return @ + @ * @;"},
    {SHORT_LOOP "y[i] = helper(i + #);", "v", "return @;"},
    {LOOP "y[i] = helper(x[i]) + x[i + 1];", "v", "return @ * v;"},
};

/* Defines the kernel's helper, in its own file or in the other one. */
static void add_helper(const struct shape *shape, unsigned number)
{
    const char *const head = string_format("%s helper%u(%s v)", type, number, type);
    const char *const body = expand(shape->helper, shape->leaves, 1 + below(2));
    const bool elsewhere = below(3) == 0;
    text_format(elsewhere ? &outer : &helpers, "%s%s { %s }\n", elsewhere ? "" : "static ", head,
                body);
    if (elsewhere)
        text_format(&helpers, "%s;\n", head);
}

static void add_kernel(struct text *kernels, unsigned number)
{
    const struct shape *const shape = &shapes[below(COUNT(shapes))];
    const bool single = below(2);
    type = single ? "float" : "double";
    suffix = single ? "f" : "";
    libm_percent = 50 * below(3);
    if (shape->helper) {
        add_helper(shape, number);
        text_format(kernels, "#undef helper\n#define helper helper%u\n", number);
    }
    const char *const qualifier = PICK("", "restrict ");
    text_format(kernels, "void %s_kernel%u(%s *%sy, const %s *x, %s a, int n)\n{\n    %s\n}\n",
                type, number, type, qualifier, type, type,
                expand(shape->body, shape->leaves, 1 + below(2)));
}

static bool write_source(const char *path, const char *first, const char *second)
{
    static const char preamble[] =
        "#include <fenv.h>\n#ifdef __FLT16_MAX__\ntypedef _Float16 small;\n"
        "#else\ntypedef float small;\n#endif\n";
    FILE *const file = fopen(path, "w");
    const bool written = file && fprintf(file, "%s%s%s", preamble, first, second) >= 0;
    if (file && fclose(file) == 0 && written)
        return true;
    perror(path);
    return false;
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: float_program SEED\n", stderr);
        return 2;
    }
    state = strtoull(arguments[1], NULL, 10);
    struct text kernels = {0};
    for (unsigned left = 1 + below(MOST_KERNELS); left > 0; left--)
        add_kernel(&kernels, left);
    remove("outer.c");
    return !(write_source("kernels.c", text_string(&helpers), text_string(&kernels)) &&
             (outer.length == 0 || write_source("outer.c", text_string(&outer), "")));
}
