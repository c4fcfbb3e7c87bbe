/* nest_program SEED COUNT: prints a source with so many random loop nests, for
 * tests/plugins/nests/driver.c. They use the macros of nests.h in that folder.
 *
 * The outer counter is i, and the inner ones are j and k. Some nests have a loop over h around
 * them, to be tiled. The arrays a to d may overlap in any way, and `rows` points to the rows of c.
 * Many nests read what they write, so that most ways to jam them would be wrong. No nest has
 * undefined behaviour. */
#include "base/text.h"
#include "tests/helpers/chance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the current nest. */
static const char *element, *sum_type, *counter;
static const char *written,
    *readable; /* the arrays that it may write, and those that it may read */
static bool is_float, has_depth, has_rows;

static const char *expand(const char *pattern);

static const char *array(const char *among)
{
    return string_slice(among + below(strlen(among)), 1);
}

/* NOLINTBEGIN(misc-no-recursion): no pattern leads back to itself */

static const char *place(const char *among, const char *index)
{
    const char *const name = array(among);
    return string_format("AT(%s[%s])", name, expand(index));
}

static const char *moving_load(void)
{
    if (has_depth && below(2))
        return place(readable,
                     PICK("j * 5 + k", "i + j * s + k", "k", "(i + j) * s + k + ~", "i * s + k"));
    if (has_rows && below(8))
        return place(readable, PICK("j * s + i", "j * s + i", "i * s + j", "i + j", "h * s + j",
                                    "h * s + j", "j * s + h", "(h + j) * s + i"));
    switch (below(16)) {
    case 0:
        return PICK("AT(rows[j][i])", "AT(rows[i][j])");
    case 1:
        return "AT(*walker)";
    case 2:
        return is_float ? "AT(t->data[j])" : expand("AT(a[AT(b[j]) & 15])");
    case 3:
        return place(readable, PICK("(unsigned char)(i + j + 200)", "(short)(i * 300 + j) >> 6",
                                    "i * (i + 1) / 2 + j", "(int)i - (int)j", "(int)j - (int)i",
                                    "(int)m - (int)j", "2 * i + j", "i + 2 * j"));
    default:
        return place(readable, PICK("j", "j", "j + ~", "i * s + j", "i * s + j", "j * s + i",
                                    "j * s + i", "j * s + i + ~", "i + j", "i + j",
                                    "(i + ~) * s + j + ~", "(j + ~) * s + i"));
    }
}

static const char *hole(char name)
{
    switch (name) {
    case '~':
        return PICK("0", "1", "1", "2", "5");
    case '@':
        return moving_load();
    case '#': /* a value that no inner loop changes */
        return below(2) ? place(readable, PICK("i", "i", "i + ~", "i * s", "i * s + i", "~"))
                        : PICK("(S)i", "(S)3", "(S)t->scale", "(S)m");
    case '$': /* a term of a sum */
        return expand(
            below(6)   ? PICK("(S)@ * @", "(S)@ * @", "(S)@", "((S)@ - #) * @", "(S)@ * # + @",
                              "(S)@ * (S)j")
            : is_float ? PICK("fabs(@ - @)", "@ / #", "-@ * @")
                       : PICK("(S)(@ >> 1 ^ @)", "(S)((int)(short)@ * (short)@)", "((S)@ << 3)"));
    case '!': /* a place for one iteration of the outer loop */
        if (has_rows && below(10))
            return place(written,
                         PICK("h * s + i", "h * s + i", "h * s + i + ~", "i * s + h", "h + i"));
        return place(written, PICK("i", "i", "i", "i + ~", "i * s", "2 * i", "i * s + i",
                                   "(int)n - (int)i", "i * (i + 1) / 2"));
    case '`': /* a place for one iteration of both */
        if (has_rows && below(10))
            return place(written, PICK("h * s + j", "h * s + j", "(h + ~) * s + j", "h + j"));
        return below(12) ? place(written,
                                 PICK("i * s + j", "i * s + j + ~", "j * s + i", "(j + ~) * s + i",
                                      "j", "j", "j + ~", "(i + ~) * s + j + ~", "i + j"))
                         : "AT(rows[i][j])";
    default:
        return NULL;
    }
}

static const char *expand(const char *pattern)
{
    struct text out = {0};
    for (; *pattern; pattern++) {
        const char *const filled = hole(*pattern);
        text_append(&out, filled ? filled : pattern, filled ? strlen(filled) : 1);
    }
    return out.data;
}

/* NOLINTEND(misc-no-recursion) */

static const char *inner_header(void)
{
    if (below(has_rows ? 20 : 3))
        return PICK("for (C j = 0; j < (C)m; j++)", "for (C j = 0; j < (C)m; j++)",
                    "for (C j = 0; j != (C)m; j++)", "for (C j = 0; j < (C)t->columns; j++)",
                    "for (C j = 0; j < 37; j++)");
    return PICK("for (C j = 0; j < i; j++)", "for (C j = 0; j <= i; j++)",
                "for (C j = i; j < (C)m; j++)", "for (C j = i + 1; j < (C)m; j++)",
                "for (int j = m - 1; j >= 0; j--)", "for (C j = (C)m; j-- > 0;)",
                "for (C j = 1; j < (C)m; j += 2)", "for (C j = 0; j <= (C)m; j += 3)");
}

static const char *inner_statement(const char *cell)
{
    const char *const updated = hole('`');
    switch (has_rows && below(4) ? 3 * below(3) : below(12)) {
    case 0:
    case 1:
    case 2:
        return string_format("%s = (T)(%s + %s);", cell, cell, hole('$'));
    case 3:
        return string_format("%s = (T)(%s + %s);", updated, updated, hole('$'));
    case 4:
        return expand(PICK("` = (T)(x = x / 2 + $);", "` = (T)(x += $);", "` = (T)$;",
                           "y = x; x = $ - y; ` = (T)y;"));
    case 5:
        return expand(PICK(
            "{ const S v = $; if (v > y) y = v; }", "{ const S v = $; if (v > most) most = v; }",
            "{ const S v = $; most = most > v ? v : most; } x += $;",
            "{ const S v = $; most = v >= most ? v : most; }",
            "{ const S v = $; x = v < x ? v : x; }",
            "{ const S v = $; if (v > y) y = v, x = (S)j; }", "x = x * # + @;", "y += x; x += $;"));
    default:
        return expand(PICK("x += $;", "x += $;", "x -= $;", "y += $;"));
    }
}

static void print_inner_loop(const char *cell)
{
    printf("        %s%s", below(12) ? "" : PICK("if (i > 2) ", "if (s > 20) ", "if (i != 9) "),
           inner_header());
    has_depth = below(7) == 0;
    printf("%s {\n",
           has_depth ? PICK(" for (C k = 0; k < 5; k++)", " for (C k = 0; k < (C)(s % 13); k++)")
                     : "");
    for (unsigned count = 1 + (below(3) == 0); count > 0; count--)
        printf("            %s\n", inner_statement(cell));
    printf("            walker++;\n        }\n");
    has_depth = false;
}

static const char *last_statement(const char *cell)
{
    if (below(3) == 0 || (has_rows && below(4)))
        return string_format("%s = (T)(%s + x + y);", cell, cell);
    return expand(
        PICK("! = (T)x; total += y;", "! = (T)(x + y);", "if (x > 9) x = 9; ! = (T)(x - y);",
             "if (x + y < total) total = x + y, best = (long)i;",
             "if (y < x) ! = (T)x; else total += #;", "total = total / 2 + x + y; ! = (T)total;",
             "for (C j = 0; j < (C)m; j++) ` = (T)(x + y);",
             is_float ? "! = (T)sqrt(fabs(x)) + (T)tanh(y);" : "! = (T)((x + y) / (# | 1));"));
}

static void print_nest(unsigned number)
{
    element = PICK("float", "float", "double", "double", "unsigned", "short", "unsigned char",
                   "unsigned long");
    is_float = string_matches(element, "float double");
    sum_type = is_float ? PICK(element, element, "double")
               : string_equal(element, "unsigned long")
                   ? element
                   : PICK("unsigned", "unsigned", "unsigned long");
    counter = PICK("int", "int", "int", "unsigned", "size_t", "long", "short");
    written = PICK("d", "d", "cd", "c");
    readable = PICK("ab", "ab", "abc", "abcd", "ad");
    printf("#define T %s\n#define S %s\n#define C %s\nNEST(%u)\n{\n", element, sum_type, counter,
           number);
    has_rows = below(4) == 0;
    printf("    const T *walker = a;\n    S total = 1, most = 1;\n    long best = 0;\n    %s\n",
           has_rows ? PICK("for (C h = 0; h < (C)(m % 11); h++)", "for (C h = 0; h < 6; h++)")
                    : "");
    printf("    %s {\n", PICK("for (C i = 0; i < (C)n; i++)", "for (C i = 0; i < (C)n; i++)",
                              "for (C i = 0; i != (C)n; i++)", "for (C i = 1; i <= (C)n; i++)",
                              "for (int i = n - 1; i >= 0; i--)", "for (C i = 0; i < (C)n; i += 2)",
                              "for (C i = 0; i < (C)t->rows; i++)", "for (C i = 0; i < 43; i++)"));
    const char *const cell = hole('!');
    printf("        S x = %s, y = 0;\n", expand(below(20) ? PICK("0", "0", "#") : "total"));
    if (below(3) == 0)
        printf("        %s = (T)(%s);\n", cell, below(2) ? "0" : expand("(S)# * #"));
    print_inner_loop(cell);
    if (below(4) == 0) {
        printf("        %s\n",
               expand(PICK(";", "x /= 2;", "! = (T)x;", "walker = b + i;", "y = x > 0 ? x : #;")));
        print_inner_loop(cell);
    }
    printf("        %s\n    }\n", last_statement(cell));
    printf("    AT(d[-1]) = (T)total;\n    AT(d[-2]) = (T)most;\n    return best;\n}\n#undef "
           "T\n#undef "
           "S\n#undef C\n\n");
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: nest_program SEED COUNT\n", stderr);
        return 2;
    }
    state = strtoull(argv[1], NULL, 10);
    const unsigned count = (unsigned)strtoul(argv[2], NULL, 10);
    struct text table = {0};
    puts("#include \"nests.h\"\n");
    for (unsigned i = 0; i < count; i++) {
        print_nest(i);
        text_format(&table, "    ROW(%u, %s, %d),\n", i, element, is_float);
    }
    printf("const struct nest NAMED(nests)[] = {\n%s    {0}};\n", table.data);
    return 0;
}
