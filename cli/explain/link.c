#include "cli/explain/link.h"

#include "cli/cli.h"

#include <stdio.h>

static void print_link_json(const struct link_record *record, const char *stale)
{
    struct strings flags;
    struct strings passes;
    choices_split(record->choices, &flags, &passes);
    json_t *const files = json_array();
    for (size_t i = 0; i < record->count; i++)
        json_array_append_new(files,
                              json_pack("{so so}", "file", json_text(record->functions[i].unit),
                                        "left_out", json_text(record->functions[i].note)));
    json_print(json_pack("{so so so so so so so}", "output", json_text(record->output), "compiler",
                         json_text(record->compiler), "flags", json_texts(&flags), "origin",
                         json_text(origin_name(record->origin)), "reason", json_text(record->note),
                         "stale", json_text(stale), "files", files));
}

void explain_link(const struct link_record *record, const char *stale, bool as_json)
{
    if (as_json) {
        print_link_json(record, stale);
        return;
    }
    printf("%s: linked %s%s\n", printable(record->unit), record->choices ? "with " : "plainly",
           record->choices ? choices_to_string(record->choices) : "");
    printf("  %s; %s.\n", printable(record->compiler), printable(record->note));
    if (stale)
        printf("  Note: %s.\n", stale);
    for (const struct function_record *it = record->functions;
         it < record->functions + record->count; it++)
        if (it->note)
            printf("  %s is left out of LTO: %s\n", printable(it->unit), printable(it->note));
}
