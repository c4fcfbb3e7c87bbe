/* A plugin's report, which a compiler that crashes can leave in any state. */
#include "cache/feedback/record.h"
#include "extract/names.h"
#include "predict/protocol/plugin_job.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct text *input)
{
    const struct plugin_report report = plugin_report_parse(input->data);
    for (size_t i = 0; i < report.count; i++) {
        const struct plugin_entry *const entry = &report.entries[i];
        struct function_record function = {.unit = entry->unit,
                                           .name = entry->name,
                                           .choices = entry->applied,
                                           .note = entry->note};
        REQUIRE(entry->symbol && entry->trace && !strpbrk(entry->name, "\t\n"));
        features_parse(entry->features, GROUP_IR, &function.features);
        char *const stem = string_copy(entry->name);
        name_stem(entry->name, stem);
        REQUIRE(strlen(stem) <= strlen(entry->name));

        /* Whatever it said goes into the cache, and must come out the same. */
        struct text line = {0};
        struct function_record again;
        const char *invalid = NULL;
        function_record_write(&function, &line);
        REQUIRE(function_record_parse(line.data, &again, &invalid) && !invalid);
        REQUIRE(string_equal(again.name, entry->name) && string_equal(again.note, entry->note));
    }
}
