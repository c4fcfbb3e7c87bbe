/* fill_feedback COUNT: prints that many copies of the first build record in stdin, each as if it
 * were of another source in another project. All have the same functions. */
#include "base/arena.h"
#include "base/files/file.h"
#include "cache/feedback/record_stream.h"

#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    uint64_t count;
    struct text input = {0};

    if (argc != 2 || !string_to_number(argv[1], &count) ||
        !file_read_descriptor(STDIN_FILENO, &input))
        return 2;
    const struct records records = record_list(&input, "stdin", &(struct strings){0});
    size_t first = 0;
    while (first < records.count && records.items[first].kind != RECORD_BUILD)
        first++;
    if (first == records.count)
        return 2;
    struct build_record build = records.items[first].build;
    for (uintmax_t i = 0; i < count; i++) {
        const uint64_t mark = arena_mark();
        struct text out = {0};
        build.id = string_format("%032jx", i);
        build.source = string_format("/projects/%ju/%s", i, build.unit);
        build.object = string_format("/projects/%ju/unit.o", i);
        record_write(&(const struct record){RECORD_BUILD, .build = build}, &out);
        if (fputs(out.data, stdout) == EOF)
            return 1;
        arena_release(mark);
    }
    return fflush(stdout) != 0;
}
