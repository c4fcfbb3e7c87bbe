/* fill_feedback COUNT: prints that many copies of the first build record in stdin, each as if it
 * were of another source in another project. All have the same functions. */
#include "base/arena.h"
#include "base/file.h"
#include "cache/record.h"

#include <stdio.h>
#include <unistd.h>

static void keep_first_build(const struct record *record, const char *bytes, size_t length,
                             void *context)
{
    (void)bytes, (void)length;
    struct record *const build = context;
    if (!build->kind && string_equal(record->kind, RECORD_BUILD))
        *build = *record;
}

int main(int argc, char **argv)
{
    uint64_t count;
    struct text input = {0};
    struct record build = {0};
    if (argc != 2 || !string_to_number(argv[1], &count) ||
        !file_read_descriptor(STDIN_FILENO, &input))
        return 2;
    record_scan(&input, "stdin", keep_first_build, &build, &(struct strings){0});
    if (!build.kind)
        return 2;
    for (uintmax_t i = 0; i < count; i++) {
        const uint64_t mark = arena_mark();
        struct text out = {0};
        build.id = string_format("%032jx", i);
        build.source = string_format("/projects/%ju/%s", i, build.unit);
        build.object = string_format("/projects/%ju/unit.o", i);
        record_write(&build, &out);
        if (fputs(out.data, stdout) == EOF)
            return 1;
        arena_release(mark);
    }
    return fflush(stdout) != 0;
}
