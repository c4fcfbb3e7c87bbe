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

/* A square PGM: rings and a little noise. */
static void grey(long side)
{
    printf("P5\n%ld %ld\n255\n", side, side);
    for (long i = 0; i < side * side; i++)
        putchar((int)((i % side * (i % side) + i / side * (i / side)) / 2900 + below(3)) % 256);
}

static void json(long records)
{
    for (long i = 0; i < records; i++) {
        printf("%c{\"id\": %ld, \"name\": \"%s\", ", i ? ',' : '[', i, word());
        printf("\"tags\": [\"%s\", ", word());
        printf("\"%s\\n\\u00e9\", true, null],\n", word());
        printf("  \"note\": {\"text\": \"the %s of it\", \"ok\": false}}\n", word());
    }
    puts("]");
}

static void xml(long records)
{
    puts("<all>");
    for (long i = 0; i < records; i++) {
        printf("<item id=\"%ld\"><name>%s</name>\n", i, word());
        printf("<tags count=\"%u\">", below(1000));
        printf("%s &amp; ", word());
        printf("%s</tags>\n<place x=\"%ld\"/>", word(), i % 97);
        printf("<note kind=\"plain\">the %s of it</note></item>\n", word());
    }
    puts("</all>");
}

/* In this machine's own format, between -1 and 1. */
static void floats(long count)
{
    for (long i = 0; i < count; i++)
        fwrite(&(const float){(float)below(2001) / 1000 - 1}, sizeof(float), 1, stdout);
}

/* In a cube, as qhull reads them. */
static void points(long count)
{
    printf("3\n%ld\n", count);
    for (long i = 0; i < 3 * count; i++)
        printf("%u%c", below(1000000), i % 3 == 2 ? '\n' : ' ');
}

/* The genome's bases in reads of `length`, of which `errors` in a hundred are wrong. */
static void sequences(long bases, long length, uint32_t errors)
{
    for (long i = 0; i < bases; i++) {
        if (i % length == 0)
            printf("%s>at%ld\n", i ? "\n" : "", i);
        const uint32_t base = below(4);
        putchar("ACGT"[(base + (below(100) < errors)) % 4]);
    }
    putchar('\n');
}

static void genome(long bases)
{
    sequences(bases, bases, 0);
}

static void reads(long bases)
{
    sequences(bases, 3000, 5);
}

/* Two classes that overlap, as LIBSVM reads them: a label, and about half of 60 features. */
static void examples(long count)
{
    for (long i = 0; i < count; i++) {
        const uint32_t label = below(2);
        printf("%s", label ? "+1" : "-1");
        for (uint32_t feature = 1; feature <= 60; feature++)
            if (below(2))
                printf(" %u:0.%03u", feature, below(800) + (feature % 2 == label ? 150 : 0));
        putchar('\n');
    }
}

/* A build file for Ninja: objects that depend on some of 500 headers, in libraries of 50. */
static void manifest(long objects)
{
    puts("flags = -O2 -Wall\nrule compile\n  command = cc $flags $defines -c $in -o $out\n"
         "  description = CC $out\nrule archive\n  command = ar rcs $out $in");
    for (int header = 0; header < 500; header++)
        printf("build include/part%d.h: phony\n", header);
    for (long i = 0; i < objects; i++) {
        printf("build src/%ld/file%ld.c: phony\n", i / 50, i);
        printf("build out/%ld.o: compile src/%ld/file%ld.c |", i, i / 50, i);
        for (uint32_t headers = 5 + below(40); headers > 0; headers--)
            printf(" src/../include/part%u.h", below(500));
        printf("\n  defines = -D%s\n", word());
        if (i % 50 == 49) {
            printf("build out/lib%ld.a: archive", i / 50);
            for (long member = i - 49; member <= i; member++)
                printf(" out/%ld.o", member);
            putchar('\n');
        }
    }
}

static void put_bits(uint32_t value, int count)
{
    static uint32_t pending = 1;
    while (count-- > 0) {
        pending = pending << 1 | (value >> count & 1);
        if (pending > 0xFF) {
            putchar((int)(pending & 0xFF));
            pending = 1;
        }
    }
}

/* MPEG-1 layer III frames of 417 bytes, in stereo at 128 kbit/s, whose spectra are random bits. */
static void mp3(long frames)
{
    for (long frame = 0; frame < frames; frame++) {
        put_bits(0xFFFB9000, 32);
        put_bits(0, 20); /* no bit reservoir, and no shared scale factors */
        for (int granule = 0; granule < 4; granule++) {
            put_bits(760, 12);                   /* bits of spectrum */
            put_bits(70, 9);                     /* pairs of large values */
            put_bits(165 + below(8), 8);         /* gain */
            put_bits(5 << 1, 5);                 /* the scale factors' width, and long blocks */
            put_bits(10 << 10 | 7 << 5 | 5, 15); /* Huffman tables */
            put_bits(7 << 6 | 3 << 3, 10);       /* their regions */
        }
        for (int byte = 0; byte < 417 - 36; byte++)
            put_bits(below(256), 8);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(long);
    } kinds[] = {{"text", text},     {"audio", audio},       {"image", image},
                 {"yaml", yaml},     {"cnf", cnf},           {"grey", grey},
                 {"json", json},     {"xml", xml},           {"floats", floats},
                 {"points", points}, {"genome", genome},     {"reads", reads},
                 {"mp3", mp3},       {"examples", examples}, {"manifest", manifest}};
    for (size_t i = 0; argc == 4 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) == 0) {
            state += strtoull(argv[3], NULL, 10);
            kinds[i].write(strtol(argv[2], NULL, 10));
            return fflush(stdout) != 0 || ferror(stdout);
        }
    }
    fputs("usage: generate KIND AMOUNT SEED\n", stderr);
    return 2;
}
