/* A function for each call that mlcc can inline. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

long compare(const char *a, const char *b)
{
    return strcmp(a, b);
}

long compare_some(const char *a, const char *b, size_t count)
{
    return strncmp(a, b, count);
}

long compare_bytes(const char *a, const char *b, size_t count)
{
    return memcmp(a, b, count);
}

long are_equal(const char *a, const char *b, size_t count)
{
    return memcmp(a, b, count) == 0;
}

char *copy(char *to, const char *from, size_t count)
{
    return (char *)memcpy(to, from, count) + 1;
}

char *move(char *to, const char *from, size_t count)
{
    return (char *)memmove(to, from, count) + 1;
}

/* The brackets keep <ctype.h> from putting in its macros, as C++ does. */
void classify(int c, int *out)
{
    const int all[] = {(isalnum)(c),  (isalpha)(c), (isblank)(c), (iscntrl)(c), (isgraph)(c),
                       (islower)(c),  (isprint)(c), (ispunct)(c), (isspace)(c), (isupper)(c),
                       (isxdigit)(c), (tolower)(c), (toupper)(c)};
    memcpy(out, all, sizeof all);
}

long copy_stream(FILE *from, FILE *to)
{
    long sum = 0;
    for (int c; (c = getc(from)) != EOF;)
        sum += c % 2 ? putc(c - 256, to) : fputc(c, to) + fgetc(from);
    return sum;
}
