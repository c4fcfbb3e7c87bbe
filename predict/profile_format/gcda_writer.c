#include "predict/profile_format/gcda_writer.h"

#include "predict/profile_format/gcda_tags.h"

#include <stdbool.h>
#include <stdlib.h>

static void write_words(FILE *file, const uint32_t *words, size_t count)
{
    fwrite(words, sizeof *words, count, file);
}

/* The header has a time stamp and a checksum that GCC does not look at. */
void gcda_write_header(FILE *file, uint32_t version, uint64_t peak)
{
    write_words(file, (const uint32_t[]){GCDA_MAGIC, version, 0, 0}, 4);
    write_words(file,
                (const uint32_t[]){GCDA_TAG_SUMMARY, 2 * sizeof(uint32_t), 1,
                                   peak < UINT32_MAX ? (uint32_t)peak : UINT32_MAX},
                4);
}

/* Steps over the values of one kind, and returns their number. They are written unless `file` is
 * NULL. */
static uint32_t write_values(FILE *file, char **text)
{
    /* This bounds what a hostile profile can ask for. */
    enum { MOST_ZEROS = 1 << 20 };
    uint32_t count = 0;
    while (**text == ' ') {
        const bool zeros = (*text)[1] == 'z';
        const uint64_t number = (uint64_t)strtoll(*text + 1 + zeros, text, 10);
        const uint64_t value = zeros ? 0 : number;
        for (uint64_t i = 0; i < (zeros ? number : 1) && i < MOST_ZEROS; i++, count++)
            if (file)
                write_words(file, (const uint32_t[]){(uint32_t)value, (uint32_t)(value >> 32)}, 2);
    }
    return count;
}

/* The checksum of a function's place in the source is left at 0. A mismatch in it only draws a
 * warning, which must be off. */
void gcda_write_function(FILE *file, uint32_t ident, const char *data)
{
    char *at;
    strtoull(data, &at, 10); /* its largest count */
    const uint32_t graph_checksum = (uint32_t)strtoul(at, &at, 16);
    write_words(
        file, (const uint32_t[]){GCDA_TAG_FUNCTION, 3 * sizeof(uint32_t), ident, 0, graph_checksum},
        5);
    while (*at == ';') {
        const uint32_t kind = (uint32_t)strtoul(at + 1, &at, 10);
        const uint32_t bytes = write_values(NULL, &(char *){at}) * (uint32_t)sizeof(uint64_t);
        write_words(file, (const uint32_t[]){GCDA_TAG_FIRST_COUNTER + kind * GCDA_TAG_STEP, bytes},
                    2);
        write_values(file, &at);
    }
}

void gcda_write_end(FILE *file)
{
    write_words(file, &(const uint32_t){0}, 1);
}
