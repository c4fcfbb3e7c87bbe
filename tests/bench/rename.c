/* rename SUFFIX: copies feedback from stdin, as that of other programs. */
#include "cache/feedback/record_stream.h"

#include <stdio.h>

static void add_suffix(const char **name, const char *suffix)
{
    *name = *name ? string_format("%s~%s", *name, suffix) : NULL;
}

static void copy_record(const struct record *record, const char *bytes, size_t length, void *suffix)
{
    (void)bytes, (void)length;
    struct record copy = *record;
    add_suffix(&copy.id, suffix);
    if (copy.kind == RECORD_BASELINE) {
        add_suffix(&copy.baseline.program, suffix);
        add_suffix(&copy.baseline.shares, suffix);
    } else if (copy.kind == RECORD_SWEEP) {
        add_suffix(&copy.sweep.program, suffix);
        add_suffix(&copy.sweep.shares, suffix);
    } else if (copy.kind == RECORD_TRIAL) {
        add_suffix(&copy.trial.program, suffix);
        add_suffix(&copy.trial.baseline, suffix);
    }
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
