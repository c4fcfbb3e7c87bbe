/* The feedback format. */
#include "base/error.h"
#include "cache/feedback/record_stream.h"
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

/* The record whose text, up to its checksum, is `body`. Its kind is RECORD_CALL if it is refused.
 */
static struct record parsed(const char *body)
{
    const char *const text =
        string_format("%s\nend\t%s\n", body, hash_to_string(hash_bytes(body, strlen(body))));
    struct record record;
    return record_parse(text, strlen(text), &record) ? record
                                                     : (struct record){.kind = RECORD_CALL};
}

static void check_later_versions(void)
{
    const struct record other = parsed("mlcc-feedback\t1\tkind=future\tid=7\tcpu_us=soon");
    check("a record of an unknown kind keeps its kind and its id",
          other.kind == RECORD_UNKNOWN && string_equal(record_kind_name(&other), "future") &&
              string_equal(other.id, "7"));
    const struct record trial =
        parsed("mlcc-feedback\t1\tkind=trial\tid=7\tprofile=8\tfuture=1\nfunction\tname=f\tflags=-"
               "ffuture\nfunction\tname=*\tflags=-flto");
    check("an unknown field is skipped",
          trial.kind == RECORD_TRIAL && string_equal(trial.trial.baseline, "8"));
    check("an unknown option leaves the record intact, and is named",
          trial.trial.count == 2 && !trial.trial.functions[0].choices &&
              trial.trial.functions[1].choices->of[KNOB_LTO] && trial.invalid &&
              strstr(trial.invalid, "-ffuture"));
}

int main(void)
{
    struct function_record function = {.name = awkward, .size = UINT64_MAX};
    function.features.known[GROUP_IR] = true;
    function.features.of[IR_UNCONDITIONAL_BRANCHES] = 7;
    struct text text = {0};
    record_write(
        &(struct record){
            RECORD_BUILD,
            .build = {.id = "1", .source = awkward, .functions = &function, .count = 1}},
        &text);

    struct record read;
    check("a record reads back, whatever bytes it holds",
          record_parse(text.data, text.length, &read) && string_equal(read.build.source, awkward) &&
              read.build.count == 1 && string_equal(read.build.functions[0].name, awkward) &&
              read.build.functions[0].size == UINT64_MAX &&
              !read.build.functions[0].features.known[GROUP_ELF] &&
              read.build.functions[0].features.of[IR_UNCONDITIONAL_BRANCHES] == 7);
    check("any changed bit or missing tail is refused", every_damage_is_refused(&text));
    check("a torn record costs only itself", a_torn_record_costs_only_itself(&text));
    text.data[strlen("mlcc-feedback\t")] = '2';
    check("a newer version is named",
          !record_parse(text.data, text.length, &read) && strstr(error_last(), "version 2"));
    check_later_versions();
    return finish();
}
