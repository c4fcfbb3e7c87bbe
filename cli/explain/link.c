#include "cli/explain/link.h"

#include "cli/cli.h"

#include <stdio.h>

static struct strings notes_of(const struct link_record *record)
{
    return strings_split(record->note ? record->note : "", RECORD_NOTE_SEPARATOR);
}

json_t *link_to_json(const struct link_record *record, const char *stale)
{
    struct strings flags;
    struct strings passes;
    choices_split(record->choices, &flags, &passes);
    json_t *const files = json_array();
    for (size_t i = 0; i < record->count; i++)
        json_array_append_new(files,
                              json_pack("{so so}", "file", json_text(record->functions[i].unit),
                                        "left_out", json_text(record->functions[i].note)));
    const struct strings notes = notes_of(record);
    return json_pack("{so so so so so so so so}", "library", json_text(record->library), "output",
                     json_text(record->output), "compiler", json_text(record->compiler), "flags",
                     json_texts(&flags), "origin", json_text(origin_name(record->origin)), "reason",
                     json_text(strings_join(&notes, "; ")), "stale", json_text(stale), "files",
                     files);
}

void explain_link(const struct link_record *record, const char *stale, bool as_json)
{
    if (as_json) {
        json_print(link_to_json(record, stale));
        return;
    }
    printf("%s: linked %s%s\n", printable(record->unit), record->choices ? "with " : "plainly",
           record->choices ? choices_to_string(record->choices) : "");
    const struct strings notes = notes_of(record);
    printf("  %s\n", printable(record->compiler));
    for (size_t i = 0; i < notes.count; i++)
        printf("  %s\n", printable(notes.items[i]));
    if (record->library)
        printf("  It needs the shared library %s to run.\n", printable(record->library));
    if (stale)
        printf("  Note: %s.\n", stale);
    for (const struct function_record *it = record->functions;
         it < record->functions + record->count; it++)
        if (it->note)
            printf("  %s is left out of LTO: %s\n", printable(it->unit), printable(it->note));
}
