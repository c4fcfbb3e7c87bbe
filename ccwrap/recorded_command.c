#include "ccwrap/recorded_command.h"

#include "base/array.h"
#include "base/compiler/driver_query.h"
#include "ccwrap/database_entry.h"

#include <string.h>

static const struct {
    const char *on, *off;  /* the driver's options */
    const char *front_end; /* the option by which the driver passes the text on */
} records[] = {
    {"-grecord-gcc-switches -grecord-command-line", "-gno-record-command-line",
     "-dwarf-debug-flags"},
    {"-frecord-gcc-switches -frecord-command-line", "-fno-record-command-line",
     "-record-command-line"},
};

/* The driver records the option that asked it, too. */
static const char *without_query(const char *text)
{
    static const char query[] = " -###";
    const char *const at = strstr(text, query);
    return at ? string_format("%.*s%s", (int)(at - text), text, at + strlen(query)) : text;
}

bool recorded_command_keep(struct call *call)
{
    struct strings plain = {0};
    for (size_t row = 0; row < COUNT_OF(records); row++) {
        bool asked = false;
        for (size_t i = 0; i < call->command.options.count; i++)
            asked = asked || string_matches(call->command.options.items[i], records[row].on);
        if (!asked || call->command.sources.count == 0)
            continue;
        if (plain.count == 0 &&
            (plain = driver_query_compile(&call->compiler, &call->arguments)).count == 0)
            return false;
        const size_t at = strings_index(&plain, records[row].front_end);
        if (at + 1 >= plain.count)
            continue; /* a later option has turned it off */
        const char *options[] = {records[row].off, "-Xclang", records[row].front_end, "-Xclang",
                                 without_query(plain.items[at + 1])};
        strings_extend(&call->last_options, &(const struct strings){options, COUNT_OF(options)});
    }
    return true;
}

void recorded_command_finish(const struct call *call, const struct strings *after,
                             struct strings *arguments)
{
    database_entry_end_own(call, arguments);
    strings_extend(arguments, &call->arguments);
    database_entry_begin_own(call, arguments);
    strings_extend(arguments, after);
    strings_extend(arguments, &call->last_options);
    database_entry_end_own(call, arguments);
}
