/* Writes a workload's synthetic input to stdout, the same bytes on every machine. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state = 20240611;

static uint32_t below(uint32_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

/* One of 2,000 made-up words, the early ones far more often, as in real text. */
static const char *word(void)
{
    static const char *const syllables[] = {"ba", "con", "de",  "er", "fi", "get", "in",  "len",
                                            "ma", "no",  "ptr", "re", "si", "ta",  "val", "_"};
    static char words[4][32];
    static unsigned next;
    char *const result = words[next++ % 4];
    size_t length = 0;
    for (uint32_t code = 17 + below(1 + below(1 + below(2000))); code > 0; code /= 16)
        length +=
            (size_t)snprintf(result + length, sizeof *words - length, "%s", syllables[code % 16]);
    return result;
}

/* Looks like C source to a compressor. */
static void text(long bytes)
{
    for (int depth = 0; bytes > 0;) {
        const char *const a = word();
        const char *const b = word();
        const uint32_t shape = below(8);
        depth -= shape < 2 && depth > 0;
        bytes -= printf("%*s", 4 * depth, "");
        if (shape < 2)
            bytes -= printf("}\n");
        else if (shape == 2 && depth++ < 6)
            bytes -= printf("if (%s->%s != NULL) {\n", a, b);
        else if (shape == 3)
            bytes -= printf("/* %s the %s before %s */\n", a, b, word());
        else if (shape == 4)
            bytes -= printf("%s(%s, %u);\n", a, b, below(100));
        else
            bytes -= printf("%s = %s[i] + %s;\n", a, b, word());
    }
}

/* 16-bit little-endian samples: three gliding triangle waves that swell and fade, and some noise.
 */
static void audio(long samples)
{
    uint32_t phases[3] = {0};
    uint32_t steps[3] = {0};
    for (long i = 0; i < samples; i++) {
        const int32_t loudness = 1000 + abs((int32_t)(i % 12000) - 6000);
        int32_t value = (int32_t)below(600) - 300;
        for (size_t voice = 0; voice < 3; voice++) {
            steps[voice] = i % 6000 ? steps[voice] + 500 : (5 + below(150)) << 20;
            phases[voice] += steps[voice];
            value += (abs((int32_t)(phases[voice] >> 16) - 32768) - 16384) * loudness / 16384;
        }
        putchar((int)((uint32_t)value & 0xFF));
        putchar((int)((uint32_t)value >> 8 & 0xFF));
    }
}

/* A square PPM: rings, stripes and a little noise. */
static void image(long side)
{
    printf("P6\n%ld %ld\n255\n", side, side);
    for (long i = 0; i < 3 * side * side; i++) {
        const long x = i / 3 % side;
        const long y = i / 3 / side;
        const long rings = (x * x + y * y) / (900 + 700 * (i % 3));
        putchar((int)((rings + (x / 40 + y / 56) % 3 * 30 + below(6)) % 256));
    }
}

static void yaml(long records)
{
    for (long i = 0; i < records; i++) {
        printf("- id: %ld\n  name: %s\n", i, word());
        const char *const first = word();
        const char *const second = word();
        printf("  tags: [%s, %s, %u]\n", first, second, below(1000));
        printf("  note: \"%s and %s\\n\"\n  place: {x: %u}\n", second, word(), (unsigned)(i % 97));
    }
}

/* Random 3-SAT with 4.4 clauses a variable, just past where it is hardest. */
static void cnf(long variables)
{
    const long clauses = variables * 44 / 10;
    printf("p cnf %ld %ld\n", variables, clauses);
    for (long i = 0; i < 3 * clauses; i++) {
        const uint32_t variable = 1 + below((uint32_t)variables);
        printf("%s%u %s", below(2) ? "-" : "", variable, i % 3 == 2 ? "0\n" : "");
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(long);
    } kinds[] = {{"text", text}, {"audio", audio}, {"image", image}, {"yaml", yaml}, {"cnf", cnf}};
    for (size_t i = 0; argc == 4 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) == 0) {
            state += strtoull(argv[3], NULL, 10);
            kinds[i].write(strtol(argv[2], NULL, 10));
            return fflush(stdout) != 0 || ferror(stdout);
        }
    }
    fputs("usage: generate text|audio|image|yaml|cnf AMOUNT SEED\n", stderr);
    return 2;
}
