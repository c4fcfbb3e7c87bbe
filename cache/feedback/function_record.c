#include "cache/feedback/function_record.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cache/feedback/record_fields.h"

static const struct field function_fields[] = {
    FIELD(function_record, unit),
    FIELD(function_record, name),
    FIELD(function_record, hash),
    FIELD(function_record, origin),
    FIELD_NAMED("flags", function_record, choices),
    FIELD(function_record, note),
    FIELD(function_record, code),
    FIELD(function_record, line),
    FIELD(function_record, cached),
    FIELD_NAMED("held", function_record, ineligible),
    FIELD(function_record, gain),
    FIELD(function_record, share),
    FIELD(function_record, size),
    FIELD(function_record, samples),
    FIELD(function_record, base_samples),
    FIELD(function_record, stale),
    FIELD(function_record, shared),
    FIELD(function_record, tuned),
    FIELD(function_record, sizes),
    FIELD(function_record, learnt),
    FIELD(function_record, confidence),
    FIELD_NAMED("grounds", function_record, attribution),
    FIELD(function_record, neighbours),
    FIELD_NAMED("file_flags", function_record, file_choices),
    FIELD(function_record, evolved),
    FIELD_NAMED("trail", function_record, trace),
    FIELD(function_record, sketch),
    FIELD(function_record, edited),
    FIELD(function_record, frame_size),
    FIELD(function_record, base_frame_size),
    {0},
};

void function_record_write(const struct function_record *function, struct text *out)
{
    text_add(out, "function");
    record_fields_write(function_fields, function, out);
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        const struct feature_group_info *const info = &feature_groups[group];
        for (enum feature i = info->first; function->features.known[group] && i < info->end; i++) {
            if (i == info->first)
                record_fields_write_key(info->name, out);
            else
                text_append(out, ",", 1);
            text_add_number(out, function->features.of[i]);
        }
    }
}

bool features_parse(const char *list, enum feature_group group, struct features *features)
{
    for (enum feature i = feature_groups[group].first; *list; i++) {
        char *end;
        const unsigned long long value = strtoull(list, &end, 10);
        if (!isdigit((unsigned char)*list) || value > UINT32_MAX || (*end && *end != ','))
            return error_set("a malformed list of features");
        if (i < feature_groups[group].end)
            features->of[i] = (uint32_t)value;
        features->known[group] = true;
        list = *end ? end + 1 : end;
    }
    return true;
}

/* A key that this version does not know is skipped, so the format can gain fields. */
static bool parse_field(const char *key, char *value, struct function_record *function,
                        const char **invalid)
{
    const struct field *const field = record_fields_find(function_fields, key);
    if (field) {
        const bool of_file = field->offset == offsetof(struct function_record, file_choices) ||
                             string_equal(function->name, RECORD_WHOLE_FILE);
        return record_fields_parse(field, value, of_file ? SCOPE_FILE : SCOPE_FUNCTION, function,
                                   invalid);
    }
    for (enum feature_group group = 0; group < GROUP_COUNT; group++)
        if (string_equal(key, feature_groups[group].name))
            return features_parse(value, group, &function->features);
    return true;
}

bool function_record_parse(char *line, struct function_record *function, const char **invalid)
{
    *function = (struct function_record){0};
    if (!string_equal(strsep(&line, "\t"), "function"))
        return error_set("expected a function");
    while (line) {
        const char *key;
        char *value;
        if (!record_fields_next(&line, &key, &value) || !parse_field(key, value, function, invalid))
            return false;
    }
    return function->name || error_set("a function has no name");
}

const struct function_record *function_record_find(const struct function_record *functions,
                                                   size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (string_equal(functions[i].name, name))
            return &functions[i];
    return NULL;
}

struct features function_record_portable_features(const struct function_record *function)
{
    struct features features = function->features;
    if (function->shared)
        features.known[GROUP_ELF] = features.known[GROUP_IR] = false;
    return features;
}
