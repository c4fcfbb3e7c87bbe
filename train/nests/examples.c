/* The counters are h for the rows, i for the lanes and j for the inner loop. The arrays a, b and c
 * are read, and d is written. A matrix's rows are s elements apart. */
#include "train/nests/examples.h"

#include "base/array.h"
#include "base/rng.h"

struct writer {
    struct hash rng;
    bool has_rows, is_float;
    struct text out;
};

/* One of the alternatives, which are separated by bars. */
static const char *one_of(struct writer *writer, const char *alternatives)
{
    const struct strings all = strings_split(alternatives, "|");
    return all.items[rng_below(&writer->rng, all.count)];
}

static const char *term(struct writer *writer)
{
    if (rng_below(&writer->rng, 6) > 0)
        return one_of(writer,
                      "@ * ~|@ * ~|@ * ~|@ * ~|@|(@ - ~) * (@ - ~)|@ * ~ + @ * ~|w * @ * ~|@ * @");
    return one_of(writer, writer->is_float
                              ? "fabs(@ - ~)|@ / (~ + 3)|(@ * ~ + 1) * @ + w|sqrt(fabs(@)) * ~"
                              : "abs((int)@ - (int)~)|(@ * ~ >> 3)|(@ & ~)|@ * (S)j");
}

static const char *alternatives_for(struct writer *writer, char hole)
{
    const bool rows = writer->has_rows;
    switch (hole) {
    case '@': /* a load that differs between lanes */
        return rows ? "(S)a[i * s + j]|(S)a[j * s + i]|(S)a[j * s + i]|(S)a[i + j]|(S)c[(h + j) * "
                      "s + i]"
                    : "(S)a[i * s + j]|(S)a[i * s + j]|(S)a[j * s + i]|(S)a[j * s + i]|(S)a[i + "
                      "j]|(S)a[2 * i + j]|(S)c[i * s + j]|(S)c[j * s + i]|(S)c[i + m - j]";
    case '~': /* one that does not */
        return rows ? "(S)b[h * s + j]|(S)b[h * s + j]|(S)b[j * s + h]|(S)b[h + j]"
                    : "(S)b[j]|(S)b[j]|(S)b[j]|(S)b[j * s]";
    case '^': /* one for each lane */
        return rows ? "(S)b[h * s + i]|w * (S)b[h * s + i]|(S)b[i * s + h]" : "(S)b[i]|w * (S)b[i]";
    case '!': /* a lane's result */
        return rows ? "d[h * s + i]" : "d[i]";
    case '`': /* a row that every lane updates */
        return rows ? "d[h * s + j]" : "d[j]";
    case '$':
        return term(writer);
    default:
        return NULL;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no pattern leads back to itself */
static const char *expand(struct writer *writer, const char *pattern)
{
    struct text out = {0};
    for (; *pattern; pattern++) {
        const char *const alternatives = alternatives_for(writer, *pattern);
        if (alternatives)
            text_add(&out, expand(writer, one_of(writer, alternatives)));
        else
            text_append(&out, pattern, 1);
    }
    return text_string(&out);
}

/* The statement of the inner loop, and what follows that loop. */
static const struct {
    const char *inside, *after;
} bodies[] = {
    {"x += $;", "! = (T)x;"},
    {"x += $;", "! += (T)(x * w);"},
    {"x += $;", "! = (T)(x > 9 ? 9 : x);"},
    {"x -= $;", "! = (T)(x / (w + 2));"},
    {"! += (T)($);", ""},
    {"` += (T)(^ * @);", ""},
    {"` += (T)(^ * (S)a[i * s + j]);", ""},
    {"x += $; y += $;", "! = (T)(x - y);"},
    /* These are of no use with rows. */
    {"x += $;", "if (x < least) least = x, best = i;"},
    {"{ const S v = $; x = v > x ? v : x; }", "! = (T)x;"},
    {"x = x * w + @;", "! = (T)x;"},
    {"d[i * s + j] = (T)(x = x * w + @);", ""},
    {"d[j * s + i] = (T)(x += $);", ""},
    {"d[i * s + j] += (T)($);", ""},
    {"d[j * s + i] = (T)($);", ""},
    {"{ const S v = @; x += v * ~; ` += (T)(v * ^); }", "c[-1 - i] = (T)x;"},
    {"x += $; y += $; z += $;", "! = (T)(x * y + z);"},
    {"d[i * s + j + 1] = (T)(d[i * s + j] * w + $);", ""},
};
enum { BODIES_FOR_ROWS = 8 };

static void write_nest(struct writer *writer, size_t number)
{
    const char *const element =
        one_of(writer, "float|float|float|double|double|double|unsigned|short|unsigned char");
    writer->is_float = string_matches(element, "float double");
    const char *const sum =
        writer->is_float
            ? one_of(writer, string_format("%s|%s|%s|double", element, element, element))
            : one_of(writer, "unsigned|unsigned|unsigned|unsigned long");
    const char *const counter = one_of(writer, "int|int|size_t");
    const char *const header =
        writer->has_rows || rng_below(&writer->rng, 4) > 0
            ? "C j = 0; j < m; j++"
            : one_of(writer, "C j = 0; j < i; j++|C j = i + 1; j < m; j++|C j = 0; j < 40; j++");
    const size_t body =
        rng_below(&writer->rng, writer->has_rows ? BODIES_FOR_ROWS : COUNT_OF(bodies));
    const char *const inside = expand(writer, bodies[body].inside);
    text_format(&writer->out,
                "long " NEST_EXAMPLE_PREFIX
                "%zu(void *const *arrays, int rows, int lanes, int trips, int stride)\n{\n"
                "    typedef %s T;\n    typedef %s S;\n    typedef %s C;\n"
                "    T *const a = arrays[0], *const b = arrays[1], *const c = arrays[2], *const d "
                "= arrays[3];\n"
                "    const C n = lanes, m = trips, s = stride;\n"
                "    const S w = (S)(rows / 1024);\n    S least = 99;\n    long best = 0;\n"
                "    %sfor (C i = 0; i < n; i++) {\n"
                "        S x = 0, y = 0, z = 0;\n"
                "        for (%s) { %s }\n        %s\n    }\n    return best;\n}\n\n",
                number, element, sum, counter,
                writer->has_rows ? "for (C h = 0; h < (C)rows; h++) " : "", header, inside,
                expand(writer, bodies[body].after));
}

struct text nest_examples_write(struct hash seed, size_t count, bool has_rows)
{
    struct writer writer = {.rng = seed, .has_rows = has_rows};
    text_add(&writer.out, "#include <math.h>\n#include <stdlib.h>\n\n");
    for (size_t i = 0; i < count; i++)
        write_nest(&writer, i);
    return writer.out;
}
