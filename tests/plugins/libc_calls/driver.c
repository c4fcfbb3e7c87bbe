/* driver COUNT: calls the functions of calls.c on so many random inputs, which end at an unmapped
 * page, and prints their results. */
#include <locale.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

long compare(const char *a, const char *b);
long compare_some(const char *a, const char *b, size_t count);
long compare_bytes(const char *a, const char *b, size_t count);
long are_equal(const char *a, const char *b, size_t count);
char *copy(char *to, const char *from, size_t count);
char *move(char *to, const char *from, size_t count);
void classify(int c, int *out);
long copy_stream(FILE *from, FILE *to);

enum { PAGE = 4096, LONGEST = 40, CLASSES = 13, STREAM_BYTES = 300000 };

static unsigned long long state = 1;

static size_t below(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % limit;
}

static char *end_of_page(void)
{
    char *const pages =
        mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + PAGE, PAGE, PROT_NONE) != 0)
        exit(EXIT_FAILURE);
    return pages + PAGE;
}

static char *random_bytes(char *end, size_t count)
{
    for (char *at = end - count; at < end; at++)
        *at = "aab\x80\xff"[below(5)];
    return end - count;
}

static void try_memory(char *one_end, char *other_end)
{
    const size_t count = below(LONGEST);
    const char *const one = random_bytes(one_end, count);
    char *const other = random_bytes(other_end, count);
    printf("%ld %ld ", compare_some(one, other, count), compare_bytes(one, other, count));
    random_bytes(other_end, 2 * LONGEST);
    printf("%td ", copy(other, one, count) - other);
    printf("%ld ", are_equal(one, other, count));
    other[(ptrdiff_t)below(count + 1) - 1] ^= 4;
    printf("%ld ", are_equal(one, other, count));
    char *const to = other - below(LONGEST);
    printf("%td ", move(to, other - below(LONGEST), count) - to);
    fwrite(other_end - 2 * LONGEST, 1, 2 * LONGEST, stdout);
    one_end[-1] = other_end[-1] = '\0';
    const char *const text = random_bytes(one_end - 1, below(4));
    const char *const another = random_bytes(other_end - 1, below(4));
    printf(" %ld %ld\n", compare(text, another), compare_some(text, another, below(6)));
}

static void try_characters(void)
{
    for (int c = -128; c < 256; c++) {
        int results[CLASSES];
        classify(c, results);
        for (int i = 0; i < CLASSES; i++)
            printf("%d%c", results[i], i + 1 < CLASSES ? ' ' : '\n');
    }
}

static FILE *random_file(void)
{
    FILE *const file = tmpfile();
    for (int i = 0; i < STREAM_BYTES; i++)
        fputc((int)below(256), file);
    rewind(file);
    return file;
}

static void try_streams(int buffering)
{
    FILE *const from = random_file();
    FILE *const to = tmpfile();
    setvbuf(to, NULL, buffering, 100);
    fseek(from, buffering == _IONBF ? STREAM_BYTES - 500 : 0, SEEK_SET);
    ungetc('!', from);
    printf("%ld ", copy_stream(from, to));
    printf("%d %ld ", feof(from), ftell(to));
    rewind(to);
    printf("%ld\n", copy_stream(to, stdout));
    fclose(from);
    fclose(to);
}

static char odd_bytes[STREAM_BYTES];

static void *copy_odd_bytes(void *to)
{
    copy_stream(fmemopen(odd_bytes, sizeof odd_bytes, "r"), to);
    return NULL;
}

/* No byte may be lost when two threads write to one stream. */
static void try_threads(void)
{
    FILE *const to = tmpfile();
    memset(odd_bytes, 1, sizeof odd_bytes);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, copy_odd_bytes, to);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", ftell(to));
}

int main(int argc, char **argv)
{
    char *const one_end = end_of_page();
    char *const other_end = end_of_page();
    for (long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0; count > 0; count--)
        try_memory(one_end, other_end);
    try_characters();
    setlocale(LC_ALL, "");
    try_characters();
    try_streams(_IOFBF);
    try_streams(_IOLBF);
    try_streams(_IONBF);
    try_threads();
    return 0;
}
