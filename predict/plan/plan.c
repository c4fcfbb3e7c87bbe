#include "predict/plan/plan.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/keyvalue.h"
#include "extract/names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A tuned line ends in its checksum: an '@', the start of the function's hash, and the start of a
 * hash of the flags. Editing the line's flags makes the checksum wrong, and so makes the line a
 * pin. */
enum { HASH_DIGITS = 8, CHECKSUM_DIGITS = 4 };

static const char special_in_file[] = " =#\":";
static const char link_word[] = "link ";

static const char *flags_of(const struct decision *entry)
{
    return choices_is_empty(&entry->choices) ? "none" : choices_to_string(&entry->choices);
}

static const char *checksum_of(const struct decision *entry)
{
    struct strings flags = strings_split(flags_of(entry), " ");
    strings_sort(&flags);
    struct hash hash = {0};
    hash_add_string(&hash, strings_join(&flags, " "));
    return string_slice(hash_to_string(hash), CHECKSUM_DIGITS);
}

void plan_sort(struct plan *plan)
{
    if (plan->count > 1)
        qsort(plan->entries, plan->count, sizeof *plan->entries, decision_compare);
}

static bool is_hexadecimal(const char *word)
{
    return !word[strspn(word, "0123456789abcdef")];
}

static size_t hash_digits_of(const struct decision *entry)
{
    return entry->scope == SCOPE_FUNCTION && !decision_is_for_any_function(entry) ? HASH_DIGITS : 0;
}

/* A share such as 12% and a sketch may follow the checksum. */
static bool read_checksum(const char *text, struct decision *entry)
{
    const struct strings words = strings_split(text, " \t");
    struct decision tuned = *entry;
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        if (i > 0 && string_matches(word, "[0-9]% [0-9][0-9]% 100%"))
            tuned.percent = (unsigned)strtoul(word, NULL, 10);
        else if (!is_hexadecimal(word))
            return error_set("'@%s' is not a tuned line's checksum; flags go before the '@'", text);
        else if (i > 0)
            tuned.sketch = word;
    }
    const size_t digits = hash_digits_of(entry);
    if (words.count > 0 && strlen(words.items[0]) == digits + CHECKSUM_DIGITS &&
        string_equal(words.items[0] + digits, checksum_of(entry))) {
        tuned.tuned_for = string_slice(words.items[0], digits);
        *entry = tuned;
    }
    return true;
}

static bool read_flags(char *value, struct decision *entry)
{
    const char *const flags = string_trim(strsep(&value, "@"));
    if (strcasecmp(flags, "none") != 0 && !choices_parse(entry->scope, flags, &entry->choices))
        return false;
    return !value || read_checksum(value, entry);
}

static const char *read_function(char *written)
{
    char *const demangled = string_after(written, "_Z") ? name_of_symbol(written) : NULL;
    const char *const name = demangled ? string_copy(demangled) : string_unescape(written);
    free(demangled);
    return name;
}

static bool read_entry(const struct keyvalue *line, struct plan *plan)
{
    struct decision *const entry = ARENA_PUSH(plan->entries, plan->count);
    char *const colon = strchr(line->key, ':');
    if (colon)
        *colon = '\0';
    entry->unit = string_unescape(string_trim(line->key));
    if (string_after(entry->unit, "./"))
        entry->unit += 2;
    entry->origin = ORIGIN_PLAN;
    entry->scope = colon ? SCOPE_FUNCTION : SCOPE_FILE;
    if (!colon)
        return read_flags(line->value, entry);
    entry->function = read_function(string_trim(colon + 1));
    if (!*entry->unit || !*entry->function)
        return error_set("expected a file before the ':' and a function after it");
    /* The name goes to the plugin in a line with tabs between its fields. */
    if (strpbrk(entry->function, "\t\n\r"))
        return error_set("a function's name cannot hold a tab or a line break");
    return read_flags(line->value, entry);
}

static bool read_link(const struct keyvalue *line, struct plan *plan)
{
    const char *const output = string_unescape(string_trim(line->key + strlen(link_word)));
    struct decision *const entry = ARENA_PUSH(plan->entries, plan->count);
    *entry = (struct decision){.scope = SCOPE_LINK,
                               .origin = ORIGIN_PLAN,
                               .unit = string_after(output, "./") ? output + 2 : output};
    return read_flags(line->value, entry);
}

static bool read_line(const struct keyvalue *line, struct plan *plan)
{
    uint64_t version;
    /* A source's name may start with that word too. */
    if (line->value && string_after(line->key, link_word) &&
        !string_matches(line->key, "*:* *.[cC] *.cc *.cpp *.cxx *.c++"))
        return read_link(line, plan);
    if (line->value && strpbrk(line->key, ":./*"))
        return read_entry(line, plan);
    if (line->value && strcasecmp(line->key, "compiler") == 0) {
        plan->compiler = line->value;
        return true;
    }
    if (line->value && strcasecmp(line->key, "requires") == 0)
        return true; /* it only repeats what the entries say */
    if (line->value && strcasecmp(line->key, "options") == 0) {
        const struct strings words = strings_split(line->value, " \t");
        strings_add(&plan->configurations, string_unescape(strings_join(&words, " ")));
        return true;
    }
    if (line->value && strcasecmp(line->key, "version") == 0) {
        if (!string_to_number(line->value, &version) || version < 1 || version > PLAN_VERSION)
            return error_set("this mlcc reads plans up to version %d, not '%s'", PLAN_VERSION,
                             line->value);
        plan->version = (unsigned)version;
        return true;
    }
    const struct strings keys = strings_split("compiler options requires version", " ");
    const char *const nearest =
        line->value ? strings_nearest(&keys, string_lower(line->key)) : NULL;
    if (nearest)
        return error_set("unknown key '%s'; did you mean '%s'?", line->key, nearest);
    return error_set("expected 'FILE:FUNCTION = FLAGS', 'FILE = FLAGS', 'link OUTPUT = FLAGS', "
                     "'compiler = NAME', "
                     "'options = OPTIONS' or 'version = %d', not '%s'",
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
    plan_sort(plan);
    for (size_t i = 1; i < plan->count; i++) {
        const struct decision *const entry = &plan->entries[i];
        if (decision_compare(entry - 1, entry) == 0 &&
            !choices_equal(&entry[-1].choices, &entry->choices))
            return error_set("%s: two lines disagree about %s%s%s", path, entry->unit,
                             entry->function ? ":" : "", entry->function ? entry->function : "");
    }
    return true;
}

bool plan_load(const char *path, struct plan *plan)
{
    struct text contents = {0};
    return file_read(path, &contents) && plan_parse(&contents, path, plan);
}

void plan_format_line(const struct decision *entry, struct text *text)
{
    if (entry->scope == SCOPE_LINK)
        text_add(text, link_word);
    if (entry->scope == SCOPE_FILE && !strpbrk(entry->unit, "./*"))
        text_add(text, "./");
    text_add_escaped(text, entry->unit, special_in_file);
    if (entry->scope == SCOPE_FUNCTION) {
        text_add(text, ":");
        /* Only in an operator's name is an '=' not taken for the end of the key. */
        const char *const equals = strrchr(entry->function, '=');
        const bool plain = !strstr(entry->function, " #") && !strchr(entry->function, '%') &&
                           (!equals || (strstr(entry->function, "operator") &&
                                        equals < entry->function + strcspn(entry->function, "(<")));
        text_add_escaped(text, entry->function, plain ? "\"" : "\"=#");
    }
    text_format(text, " = %s", flags_of(entry));
    if (entry->tuned_for)
        text_format(text, " @%.*s%s", HASH_DIGITS, entry->tuned_for, checksum_of(entry));
    if (entry->tuned_for && entry->percent > 0)
        text_format(text, " %u%%", entry->percent);
    if (entry->tuned_for && entry->sketch)
        text_format(text, " %s", entry->sketch);
}

const char *plan_requirement(const struct plan *plan)
{
    uint8_t highest = 0;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        highest = it->choices.of[KNOB_ARCH] > highest ? it->choices.of[KNOB_ARCH] : highest;
    return highest > 0 ? string_after(knobs[KNOB_ARCH].options[highest - 1], "-march=") : NULL;
}

struct text plan_format_header(struct plan *plan)
{
    struct text text = {0};
    text_format(&text, "version = %d\n", PLAN_VERSION);
    if (plan->compiler)
        text_format(&text, "compiler = %s\n", plan->compiler);
    strings_sort(&plan->configurations);
    for (size_t i = 0; i < plan->configurations.count; i++) {
        text_add(&text, "options = ");
        text_add_escaped(&text, plan->configurations.items[i], "#\"");
        text_add(&text, "\n");
    }
    if (plan_requirement(plan))
        text_format(&text, "requires = %s\n", plan_requirement(plan));
    strings_sort_unique(&plan->libraries);
    for (size_t i = 0; i < plan->libraries.count; i++)
        text_format(&text, "requires = %s\n", plan->libraries.items[i]);
    return text;
}

struct text plan_format(struct plan *plan)
{
    struct text text = {0};
    if (plan->configurations.count > 0)
        text_add(&text,
                 "# Written by mlcc. To pin a line, change its flags or remove its "
                 "@checksum.\n# 'none' leaves code alone; 'mlcc help flags' lists the rest.\n");
    text_add(&text, plan_format_header(plan).data);
    plan_sort(plan);
    for (size_t i = 0; i < plan->count; i++) {
        plan_format_line(&plan->entries[i], &text);
        text_add(&text, "\n");
    }
    return text;
}

bool plan_save(struct plan *plan, const char *path)
{
    const struct text text = plan_format(plan);
    return file_publish(path, text.data, text.length);
}

static const struct decision *find_first(const struct plan *plan, const struct decision *keys,
                                         size_t count)
{
    const struct decision *found = NULL;
    for (size_t i = 0; plan->count > 0 && !found && i < count; i++)
        found = bsearch(&keys[i], plan->entries, plan->count, sizeof *keys, decision_compare);
    return found;
}

static const struct decision *find_pin(const struct plan *plan, const char *unit, const char *key,
                                       bool shared)
{
    for (const struct decision *it = plan->entries; shared && it < plan->entries + plan->count;
         it++)
        if (!it->tuned_for && it->scope == SCOPE_FUNCTION && *it->function == *key &&
            string_equal(it->function, key))
            return it;
    const struct decision keys[] = {{.unit = unit, .function = key},
                                    {.unit = "*", .function = key}};
    return find_first(plan, keys, COUNT_OF(keys));
}

const struct decision *plan_find_function(const struct plan *plan, const char *unit,
                                          const char *function, bool shared, bool in_header)
{
    if (plan->count == 0)
        return NULL;
    const bool named = !string_equal(function, "*");
    const struct decision *found = named ? find_pin(plan, unit, function, shared) : NULL;
    char *const stem = string_copy(function);
    name_stem(function, stem);
    for (const char *key = stem; named && !found && key; key = stem_shortened(key))
        found = find_pin(plan, unit, key, shared);
    if (found)
        return found;
    found = find_first(plan, &(const struct decision){.unit = unit, .function = "*"}, 1);
    if (found && (!shared || !in_header || choices_is_empty(&found->choices)))
        return found;
    const struct decision keys[] = {
        {.unit = unit, .function = function, .tuned_for = ""},
        {.unit = "*", .function = function, .tuned_for = ""},
        {.unit = "*", .function = "*"},
    };
    /* A tuned "FILE:*" only lists names. */
    const size_t skipped = named ? 0 : 2;
    return find_first(plan, keys + skipped, COUNT_OF(keys) - skipped);
}

const char *plan_known_functions(const struct plan *plan, const char *unit)
{
    const struct decision *const line = find_first(
        plan, &(const struct decision){.unit = unit, .function = "*", .tuned_for = ""}, 1);
    return line ? line->sketch : NULL;
}

const struct decision *plan_find(const struct plan *plan, const char *unit, const char *function)
{
    return plan_find_function(plan, unit, function, false, false);
}

const struct decision *plan_find_file(const struct plan *plan, const char *unit)
{
    const struct decision keys[] = {
        {.unit = unit, .scope = SCOPE_FILE},
        {.unit = "*", .scope = SCOPE_FILE},
        {.unit = unit, .scope = SCOPE_FILE, .tuned_for = ""},
        {.unit = "*", .scope = SCOPE_FILE, .tuned_for = ""},
    };
    const struct decision *const found =
        find_first(plan, keys, COUNT_OF(keys) - (plan_known_functions(plan, unit) != NULL));
    /* Whoever excludes all of a file's functions does not want it tuned as a whole either. */
    const struct decision *const all =
        find_first(plan, &(const struct decision){.unit = unit, .function = "*"}, 1);
    return all && choices_is_empty(&all->choices) && (!found || found->tuned_for) ? all : found;
}

const struct decision *plan_find_link(const struct plan *plan, const char *output)
{
    const char *const names[] = {output, path_base(output), "*"};
    struct decision keys[2 * COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = (struct decision){.unit = names[i % COUNT_OF(names)],
                                    .scope = SCOPE_LINK,
                                    .tuned_for = i < COUNT_OF(names) ? NULL : ""};
    return find_first(plan, keys, COUNT_OF(keys));
}

const char *plan_configuration(const struct strings *options)
{
    struct strings kept = {0};
    for (size_t i = 0; i < options->count; i++) {
        const char *const option = options->items[i];
        if (string_matches(option, "-O* --optimize* -f* -m* --param=*") &&
            !string_matches(option, "*/* *-prefix-map=* -frandom-seed* -fmodule-* -mllvm") &&
            !strings_contain(&kept, option))
            strings_add(&kept, option);
    }
    return strings_join(&kept, " ");
}
