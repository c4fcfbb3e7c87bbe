/* The feedback format. */
#include "base/error.h"
#include "cache/record.h"
#include "tests/unit/tap.h"

#include <string.h>

static const char awkward[] = "a\tb\nend\t%41=\xFF mlcc-feedback\t1";

static void count_record(const struct record *record, const char *bytes, size_t length, void *count)
{
    (void)record, (void)bytes, (void)length;
    ++*(size_t *)count;
}

static bool every_damage_is_refused(const struct text *text)
{
    struct record record;
    bool refused = true;
    for (size_t i = 0; i < text->length; i++) {
        char *const copy = string_slice(text->data, text->length);
        copy[i] ^= 4;
        refused &=
            !record_parse(copy, text->length, &record) && !record_parse(text->data, i, &record);
    }
    return refused;
}

static bool a_torn_record_costs_only_itself(const struct text *text)
{
    bool contained = true;
    for (size_t cut = 1; cut < text->length; cut++) {
        struct text file = {0};
        text_append(&file, text->data, cut);
        text_append(&file, text->data, text->length);
        size_t count = 0;
        struct strings problems = {0};
        record_scan(&file, "file", count_record, &count, &problems);
        contained &= count == 1 && problems.count == 1;
    }
    return contained;
}

int main(void)
{
    struct function_record function = {.name = awkward, .size = UINT64_MAX};
    function.features.known[GROUP_IR] = true;
    function.features.of[IR_UNCONDITIONAL_BRANCHES] = 7;
    struct text text = {0};
    record_write(
        &(struct record){
            .kind = RECORD_BUILD, .id = "1", .source = awkward, .functions = &function, .count = 1},
        &text);

    struct record read;
    check("a record reads back, whatever bytes it holds",
          record_parse(text.data, text.length, &read) && string_equal(read.source, awkward) &&
              read.count == 1 && string_equal(read.functions[0].name, awkward) &&
              read.functions[0].size == UINT64_MAX &&
              !read.functions[0].features.known[GROUP_ELF] &&
              read.functions[0].features.of[IR_UNCONDITIONAL_BRANCHES] == 7);
    check("any changed bit or missing tail is refused", every_damage_is_refused(&text));
    check("a torn record costs only itself", a_torn_record_costs_only_itself(&text));
    text.data[strlen("mlcc-feedback\t")] = '2';
    check("a newer version is named",
          !record_parse(text.data, text.length, &read) && strstr(error_last(), "version 2"));
    return finish();
}
