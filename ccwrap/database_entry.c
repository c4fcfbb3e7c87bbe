#include "ccwrap/database_entry.h"

#include "base/files/file.h"
#include "base/files/path.h"

#include <string.h>

#define BEGIN "-frandom-seed=mlcc-begin"
#define END "-frandom-seed=mlcc-end"

static void add_marker(const struct call *call, struct strings *arguments, const char *marker)
{
    if (call->toolchain.family == FAMILY_CLANG &&
        (call->command.database_entry || call->command.database_folder))
        strings_add(arguments, marker);
}

void database_entry_begin_own(const struct call *call, struct strings *arguments)
{
    add_marker(call, arguments, BEGIN);
}

void database_entry_end_own(const struct call *call, struct strings *arguments)
{
    add_marker(call, arguments, END);
}

static void restore_file(const char *path)
{
    static const char begin[] = ", \"" BEGIN "\"";
    static const char end[] = "\"" END "\"";
    struct text written = {0};
    struct text restored = {0};
    file_read(path, &written);
    const char *rest = text_string(&written);
    for (const char *from, *to; (from = strstr(rest, begin)) && (to = strstr(from, end));
         rest = to + strlen(end))
        text_append(&restored, rest, (size_t)(from - rest));
    if (rest == written.data)
        return;
    text_add(&restored, rest);
    file_publish(path, restored.data, restored.length);
}

void database_entry_restore(const struct call *call)
{
    const struct command *const command = &call->command;
    if (command->database_entry)
        restore_file(command->database_entry);
    for (size_t i = 0; command->database_folder && i < command->sources.count; i++) {
        const struct strings entries = directory_paths_starting(
            command->database_folder, string_format("%s.", path_base(command->sources.items[i])));
        for (size_t j = 0; j < entries.count; j++)
            restore_file(entries.items[j]);
    }
}
