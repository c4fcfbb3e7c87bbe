/* rename SUFFIX: copies feedback from stdin, as that of other programs. */
#include "cache/record.h"

#include <stdio.h>

static void copy_record(const struct record *record, const char *bytes, size_t length, void *suffix)
{
    (void)bytes, (void)length;
    struct record copy = *record;
    const char **const names[] = {&copy.id, &copy.program, &copy.profile, &copy.shares};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        *names[i] = *names[i] ? string_format("%s~%s", *names[i], (const char *)suffix) : NULL;
    struct text text = {0};
    record_write(&copy, &text);
    fputs(text.data, stdout);
}

int main(int argc, char **argv)
{
    struct text contents = {0};
    struct strings problems = {0};
    char chunk[BUFSIZ];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, stdin)) > 0;)
        text_append(&contents, chunk, got);
    if (argc == 2)
        record_scan(&contents, "stdin", copy_record, argv[1], &problems);
    return argc != 2 || problems.count > 0;
}
