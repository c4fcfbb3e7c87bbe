#include "predict/plan.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/keyvalue.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int compare_entries(const void *left, const void *right)
{
    const struct plan_entry *const a = left;
    const struct plan_entry *const b = right;
    const int order = strcmp(a->unit, b->unit);
    return order ? order : strcmp(a->function, b->function);
}

static void sort_entries(struct plan *plan)
{
    if (plan->count > 1)
        qsort(plan->entries, plan->count, sizeof *plan->entries, compare_entries);
}

static bool read_pin(const struct keyvalue *line, char *colon, struct plan *plan)
{
    struct plan_entry *const entry = ARENA_PUSH(plan->entries, plan->count);
    *colon = '\0';
    entry->unit = string_unescape(string_trim(line->key));
    if (string_after(entry->unit, "./"))
        entry->unit += 2;
    entry->function = string_unescape(string_trim(colon + 1));
    if (!*entry->unit || !*entry->function)
        return error_set("expected a file before the ':' and a function after it");
    return strcasecmp(line->value, "none") == 0 || decision_parse(line->value, &entry->decision);
}

static bool read_line(const struct keyvalue *line, struct plan *plan)
{
    char *const colon = strrchr(line->key, ':');
    uint64_t version;
    if (line->value && colon)
        return read_pin(line, colon, plan);
    if (line->value && strcasecmp(line->key, "compiler") == 0) {
        plan->compiler = line->value;
        return true;
    }
    if (line->value && strcasecmp(line->key, "version") == 0)
        return (string_to_number(line->value, &version) && version == PLAN_VERSION) ||
               error_set("this mlcc reads plans of version %d, not '%s'", PLAN_VERSION,
                         line->value);
    return error_set(
        "expected 'FILE:FUNCTION = FLAGS', 'compiler = NAME' or 'version = %d', not '%s'",
        PLAN_VERSION, line->key);
}

bool plan_parse(const struct text *contents, const char *path, struct plan *plan)
{
    *plan = (struct plan){0};
    struct keyvalue *lines;
    const size_t count = keyvalue_parse(contents, &lines);
    for (size_t i = 0; i < count; i++)
        if (!read_line(&lines[i], plan))
            return error_set("%s:%u: %s", path, lines[i].line, error_last());
    sort_entries(plan);
    for (size_t i = 1; i < plan->count; i++) {
        const struct plan_entry *const entry = &plan->entries[i];
        if (compare_entries(entry - 1, entry) == 0 &&
            memcmp(&entry[-1].decision, &entry->decision, sizeof entry->decision) != 0)
            return error_set("%s: two lines disagree about %s:%s", path, entry->unit,
                             entry->function);
    }
    return true;
}

bool plan_load(const char *path, struct plan *plan)
{
    struct text contents = {0};
    return file_read(path, &contents) && plan_parse(&contents, path, plan);
}

bool plan_save(struct plan *plan, const char *path)
{
    static const char special[] = " =#\"";
    struct text text = {0};
    text_format(&text, "version = %d\n", PLAN_VERSION);
    if (plan->compiler)
        text_format(&text, "compiler = %s\n", plan->compiler);
    sort_entries(plan);
    for (size_t i = 0; i < plan->count; i++) {
        const struct plan_entry *const entry = &plan->entries[i];
        const char *const flags = decision_to_string(&entry->decision);
        text_add_escaped(&text, entry->unit, special);
        text_add(&text, ":");
        text_add_escaped(&text, entry->function, special);
        text_format(&text, " = %s\n", *flags ? flags : "none");
    }
    return file_publish(path, text.data, text.length);
}

const struct plan_entry *plan_find(const struct plan *plan, const char *unit, const char *function)
{
    const struct plan_entry keys[] = {
        {.unit = unit, .function = function},
        {.unit = "*", .function = function},
        {.unit = unit, .function = "*"},
        {.unit = "*", .function = "*"},
    };
    const struct plan_entry *found = NULL;
    for (size_t i = 0; plan->count > 0 && !found && i < COUNT_OF(keys); i++)
        found = bsearch(&keys[i], plan->entries, plan->count, sizeof *keys, compare_entries);
    return found;
}
