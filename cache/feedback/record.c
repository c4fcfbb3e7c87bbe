#include "cache/feedback/record.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/error.h"
#include "cache/feedback/record_fields.h"

static const struct field unknown_fields[] = {{"id", 0, FIELD_STRING}, {0}};

static const struct field build_fields[] = {
    FIELD(build_record, id),
    FIELD(build_record, unit),
    FIELD(build_record, source),
    FIELD(build_record, source_hash),
    FIELD(build_record, object),
    FIELD(build_record, object_hash),
    FIELD(build_record, compiler),
    FIELD(build_record, options),
    FIELD(build_record, cpu),
    FIELD(build_record, language),
    FIELD(build_record, mode),
    FIELD(build_record, objective),
    FIELD(build_record, effort),
    FIELD(build_record, method),
    FIELD(build_record, model),
    FIELD(build_record, note),
    FIELD(build_record, outcome),
    FIELD(build_record, cpu_us),
    FIELD(build_record, base_cpu_us),
    FIELD(build_record, size),
    FIELD(build_record, base_size),
    FIELD_NAMED("flags", build_record, choices),
    FIELD(build_record, stale),
    FIELD(build_record, origin),
    FIELD(build_record, tuned_cpu),
    FIELD(build_record, cpu_reason),
    FIELD(build_record, padded),
    FIELD(build_record, plan),
    FIELD(build_record, covered),
    FIELD(build_record, defined),
    FIELD(build_record, flash_size),
    FIELD(build_record, base_flash_size),
    {0},
};

static const struct field rebuild_fields[] = {
    FIELD(rebuild_record, id),       FIELD(rebuild_record, unit),
    FIELD(rebuild_record, source),   FIELD(rebuild_record, object),
    FIELD(rebuild_record, compiler), FIELD(rebuild_record, model),
    FIELD(rebuild_record, note),     FIELD(rebuild_record, outcome),
    FIELD(rebuild_record, cpu_us),   {0},
};

static const struct field baseline_fields[] = {
    FIELD(baseline_record, id),        FIELD(baseline_record, program),
    FIELD(baseline_record, compiler),  FIELD(baseline_record, options),
    FIELD(baseline_record, cpu),       FIELD(baseline_record, mode),
    FIELD(baseline_record, objective), FIELD(baseline_record, outcome),
    FIELD(baseline_record, cpu_us),    FIELD(baseline_record, base_cpu_us),
    FIELD(baseline_record, size),      FIELD(baseline_record, samples),
    FIELD(baseline_record, shares),    {0},
};

static const struct field trial_fields[] = {
    FIELD(trial_record, id),
    FIELD(trial_record, program),
    FIELD_NAMED("profile", trial_record, baseline),
    FIELD(trial_record, mode),
    FIELD_NAMED("method", trial_record, stage),
    FIELD(trial_record, note),
    FIELD(trial_record, outcome),
    FIELD(trial_record, round),
    FIELD(trial_record, cpu_us),
    FIELD(trial_record, base_cpu_us),
    FIELD(trial_record, size),
    FIELD(trial_record, base_size),
    FIELD(trial_record, samples),
    FIELD_NAMED("flags", trial_record, choices),
    {0},
};

static const struct field run_fields[] = {
    FIELD(run_record, id),
    FIELD(run_record, program),
    FIELD(run_record, compiler),
    FIELD(run_record, options),
    FIELD(run_record, cpu),
    FIELD(run_record, mode),
    FIELD_NAMED("method", run_record, sampler),
    FIELD(run_record, outcome),
    FIELD(run_record, cpu_us),
    FIELD(run_record, samples),
    FIELD(run_record, wall_us),
    {0},
};

static const struct field sweep_fields[] = {
    FIELD(sweep_record, id),        FIELD(sweep_record, program),
    FIELD(sweep_record, compiler),  FIELD(sweep_record, options),
    FIELD(sweep_record, objective), FIELD(sweep_record, candidates),
    FIELD(sweep_record, shares),    {0},
};

static const struct field tuned_fields[] = {
    FIELD(tuned_record, id),        FIELD(tuned_record, program),
    FIELD(tuned_record, compiler),  FIELD(tuned_record, options),
    FIELD(tuned_record, cpu),       FIELD(tuned_record, mode),
    FIELD(tuned_record, objective), FIELD(tuned_record, outcome),
    FIELD(tuned_record, cpu_us),    FIELD(tuned_record, base_cpu_us),
    FIELD(tuned_record, size),      FIELD(tuned_record, base_size),
    FIELD(tuned_record, time),      {0},
};

static const struct field policy_fields[] = {
    FIELD(policy_record, id),
    FIELD(policy_record, compiler),
    FIELD(policy_record, options),
    FIELD_NAMED("mode", policy_record, policy),
    FIELD(policy_record, objective),
    FIELD_NAMED("method", policy_record, default_use),
    FIELD(policy_record, note),
    FIELD(policy_record, outcome),
    FIELD_NAMED("round", policy_record, rounds),
    FIELD_NAMED("candidates", policy_record, programs),
    FIELD(policy_record, time),
    {0},
};

static const struct field bundle_fields[] = {
    FIELD(bundle_record, id),
    FIELD(bundle_record, records),
    {0},
};

static const struct field event_fields[] = {
    FIELD(event_record, id),
    FIELD_NAMED("method", event_record, learner),
    FIELD(event_record, model),
    FIELD(event_record, note),
    FIELD(event_record, outcome),
    FIELD(event_record, previous),
    FIELD(event_record, time),
    FIELD(event_record, records),
    {0},
};

static const struct field call_fields[] = {
    FIELD(call_record, id),
    FIELD(call_record, source),
    FIELD(call_record, output),
    FIELD(call_record, driver),
    FIELD(call_record, options),
    FIELD(call_record, outcome),
    FIELD(call_record, note),
    FIELD(call_record, directory),
    FIELD(call_record, quoted_options),
    {0},
};

static const struct field link_fields[] = {
    FIELD(link_record, id),
    FIELD(link_record, unit),
    FIELD(link_record, output),
    FIELD(link_record, output_hash),
    FIELD(link_record, compiler),
    FIELD_NAMED("flags", link_record, choices),
    FIELD(link_record, origin),
    FIELD(link_record, note),
    FIELD(link_record, library),
    FIELD(link_record, features),
    {0},
};

static const struct field relink_fields[] = {
    FIELD(relink_record, id),
    FIELD(relink_record, program),
    FIELD(relink_record, shares),
    FIELD(relink_record, compiler),
    FIELD(relink_record, cpu),
    FIELD(relink_record, features),
    FIELD_NAMED("flags", relink_record, choices),
    FIELD(relink_record, cpu_us),
    FIELD(relink_record, base_cpu_us),
    FIELD(relink_record, peak_kb),
    FIELD(relink_record, base_peak_kb),
    {0},
};

#define FUNCTIONS_OF(type) offsetof(struct type, functions), offsetof(struct type, count)

/* How each kind is stored. */
static const struct layout {
    const char *name;
    const struct field *fields;
    size_t functions_at, count_at; /* the offsets of those members; 0 if it has no functions */
} layouts[] = {
    [RECORD_UNKNOWN] = {NULL, unknown_fields, 0, 0},
    [RECORD_BUILD] = {"build", build_fields, FUNCTIONS_OF(build_record)},
    [RECORD_REBUILD] = {"rebuild", rebuild_fields, 0, 0},
    [RECORD_BASELINE] = {"profile", baseline_fields, FUNCTIONS_OF(baseline_record)},
    [RECORD_TRIAL] = {"trial", trial_fields, FUNCTIONS_OF(trial_record)},
    [RECORD_RUN] = {"run", run_fields, FUNCTIONS_OF(run_record)},
    [RECORD_SWEEP] = {"sweep", sweep_fields, FUNCTIONS_OF(sweep_record)},
    [RECORD_TUNED] = {"tuned", tuned_fields, FUNCTIONS_OF(tuned_record)},
    [RECORD_POLICY] = {"policy", policy_fields, FUNCTIONS_OF(policy_record)},
    [RECORD_BUNDLE] = {"bundle", bundle_fields, 0, 0},
    [RECORD_EVENT] = {"event", event_fields, 0, 0},
    [RECORD_CALL] = {"call", call_fields, 0, 0},
    [RECORD_LINK] = {"link", link_fields, FUNCTIONS_OF(link_record)},
    [RECORD_RELINK] = {"relink", relink_fields, 0, 0},
};

/* The address of a member of the record's own kind of struct. */
static void *member_at(const struct record *record, size_t offset)
{
    return (char *)record + offsetof(struct record, build) + offset;
}

const char *record_kind_name(const struct record *record)
{
    return record->kind == RECORD_UNKNOWN ? record->unknown_kind : layouts[record->kind].name;
}

const char *record_string(const struct record *record, const char *key)
{
    const struct field *const field = record_fields_find(layouts[record->kind].fields, key);
    return field && field->type == FIELD_STRING ? *(const char **)member_at(record, field->offset)
                                                : NULL;
}

uint64_t record_number(const struct record *record, const char *key)
{
    const struct field *const field = record_fields_find(layouts[record->kind].fields, key);
    return field && field->type == FIELD_NUMBER ? *(uint64_t *)member_at(record, field->offset) : 0;
}

const struct function_record *record_functions(const struct record *record, size_t *count)
{
    const struct layout *const layout = &layouts[record->kind];
    *count = layout->count_at ? *(size_t *)member_at(record, layout->count_at) : 0;
    return *count > 0 ? *(struct function_record **)member_at(record, layout->functions_at) : NULL;
}

void record_write(const struct record *record, struct text *out)
{
    const size_t start = out->length;
    text_format(out, RECORD_OPENING "%d\tkind=%s", RECORD_VERSION, record_kind_name(record));
    record_fields_write(layouts[record->kind].fields, member_at(record, 0), out);
    size_t count;
    const struct function_record *const functions = record_functions(record, &count);
    for (size_t i = 0; i < count; i++) {
        text_add(out, "\n");
        function_record_write(&functions[i], out);
    }
    const char *const checksum = hash_to_string(hash_bytes(out->data + start, out->length - start));
    text_format(out, RECORD_CLOSING "%s\n", checksum);
}

static void parse_kind(const char *line, struct record *record)
{
    static const char key[] = "\tkind=";
    const char *const field = strstr(line, key);
    if (!field)
        return;
    const char *const start = field + strlen(key);
    const char *const name = string_unescape(string_slice(start, strcspn(start, "\t")));
    for (enum record_kind kind = RECORD_UNKNOWN + 1; kind < COUNT_OF(layouts); kind++)
        if (string_equal(name, layouts[kind].name))
            record->kind = kind;
    record->unknown_kind = record->kind == RECORD_UNKNOWN ? name : NULL;
}

/* A key that this version does not know is skipped, so the format can gain fields. */
static bool parse_first_line(char *line, struct record *record)
{
    parse_kind(line, record);
    const enum scope scope =
        record->kind == RECORD_LINK || record->kind == RECORD_RELINK ? SCOPE_LINK : SCOPE_FILE;
    strsep(&line, "\t"); /* the version */
    while (line) {
        const char *key;
        char *value;
        if (!record_fields_next(&line, &key, &value))
            return false;
        const struct field *const field = record_fields_find(layouts[record->kind].fields, key);
        if (field &&
            !record_fields_parse(field, value, scope, member_at(record, 0), &record->invalid))
            return false;
    }
    return true;
}

static bool parse_functions(char *lines, struct record *record)
{
    struct function_record *functions = NULL;
    size_t count = 0;
    while (lines)
        if (!function_record_parse(strsep(&lines, "\n"), ARENA_PUSH(functions, count),
                                   &record->invalid))
            return false;
    const struct layout *const layout = &layouts[record->kind];
    if (layout->count_at) {
        *(struct function_record **)member_at(record, layout->functions_at) = functions;
        *(size_t *)member_at(record, layout->count_at) = count;
    }
    return true;
}

bool record_parse(const char *bytes, size_t length, struct record *record)
{
    memset(record, 0, sizeof *record);
    char *const copy = string_slice(bytes, length);
    if (!string_after(copy, RECORD_OPENING))
        return error_set("not mlcc feedback");
    char *rest = copy + strlen(RECORD_OPENING);
    const unsigned long version = strtoul(rest, NULL, 10);
    if (version != RECORD_VERSION)
        return error_set("format version %lu, but this mlcc reads %d", version, RECORD_VERSION);
    if (length < strlen(RECORD_OPENING) + RECORD_CLOSING_LENGTH)
        return error_set("cut short");

    const size_t body = length - RECORD_CLOSING_LENGTH;
    record->checksum = hash_bytes(copy, body);
    if (!string_equal(copy + body,
                      string_format(RECORD_CLOSING "%s\n", hash_to_string(record->checksum))))
        return error_set(string_after(copy + body, RECORD_CLOSING) ? "its checksum is wrong"
                                                                   : "cut short");
    copy[body] = '\0';

    if (!parse_first_line(strsep(&rest, "\n"), record) || !parse_functions(rest, record))
        return false;
    return (record_kind_name(record) && record->id) || error_set("it has no kind or no id");
}

struct hash record_key(const struct record *record)
{
    struct hash key = {0};
    hash_add_string(&key, record_kind_name(record));
    hash_add_string(&key, record->id);
    return key;
}

bool record_is_of_compile(const struct record *record)
{
    return record->kind == RECORD_BUILD || record->kind == RECORD_REBUILD;
}

const char *record_options_level(const char *options)
{
    const struct strings words = strings_split(options ? options : "", " ");
    for (size_t i = words.count; i-- > 0;)
        if (string_after(words.items[i], "-O"))
            return words.items[i] + 2;
    return "";
}

bool record_mode_is_plain(const char *mode)
{
    return mode && string_matches(mode, "plain inlining");
}
