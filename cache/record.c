#include "cache/record.h"

#include "base/arena.h"
#include "base/error.h"

#include <ctype.h>
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char opening[] = "mlcc-feedback\t";
static const char closing[] = "\nend\t";

/* "end", a tab, a hash and a newline. */
enum { LAST_LINE_LENGTH = 4 + 32 + 1 };

struct field {
    const char *name;
    size_t offset;
    bool numeric;
};

#define FIELD(type, member) FIELD_NAMED(#member, type, member)
#define FIELD_NAMED(name, type, member)                                                              \
    {                                                                                                \
        name, offsetof(struct type, member),                                                       \
     _Generic((struct type){0}.member, uint64_t: true, const char *: false) \
    }

static const struct field record_fields[] = {
    FIELD(record, kind),        FIELD(record, id),
    FIELD(record, program),     FIELD_NAMED("profile", record, profile),
    FIELD(record, unit),        FIELD(record, source),
    FIELD(record, source_hash), FIELD(record, object),
    FIELD(record, object_hash), FIELD(record, compiler),
    FIELD(record, options),     FIELD(record, cpu),
    FIELD(record, language),    FIELD(record, mode),
    FIELD(record, objective),   FIELD(record, effort),
    FIELD(record, method),      FIELD(record, model),
    FIELD(record, note),        FIELD(record, outcome),
    FIELD(record, round),       FIELD(record, cpu_us),
    FIELD(record, base_cpu_us), FIELD(record, size),
    FIELD(record, base_size),   FIELD(record, samples),
    FIELD(record, flags),       FIELD(record, wall_us),
    FIELD(record, stale),       FIELD(record, candidates),
    FIELD(record, shares),      FIELD(record, origin),
    FIELD(record, previous),    FIELD(record, time),
    FIELD(record, records),     {NULL, 0, false},
};

static const struct field function_fields[] = {
    FIELD(function_record, unit),
    FIELD(function_record, name),
    FIELD(function_record, hash),
    FIELD(function_record, origin),
    FIELD(function_record, flags),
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
    FIELD_NAMED("learnt", function_record, learnt),
    FIELD(function_record, confidence),
    FIELD_NAMED("grounds", function_record, attribution),
    FIELD(function_record, neighbours),
    FIELD(function_record, file_flags),
    FIELD(function_record, evolved),
    FIELD_NAMED("trail", function_record, trace),
    {NULL, 0, false},
};

static void write_name(struct text *out, const char *name)
{
    text_add(out, "\t");
    text_add(out, name);
    text_add(out, "=");
}

static void write_fields(const struct field *field, const void *subject, struct text *out)
{
    for (; field->name; field++) {
        const void *const member = (const char *)subject + field->offset;
        if (field->numeric && *(const uint64_t *)member > 0) {
            write_name(out, field->name);
            text_add_number(out, *(const uint64_t *)member);
        } else if (!field->numeric && *(const char *const *)member) {
            write_name(out, field->name);
            text_add_escaped(out, *(const char *const *)member, "");
        }
    }
}

void function_record_write(const struct function_record *function, struct text *out)
{
    text_add(out, "function");
    write_fields(function_fields, function, out);
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        const struct feature_group_info *const info = &feature_groups[group];
        for (enum feature i = info->first; function->features.known[group] && i < info->end; i++) {
            if (i == info->first)
                write_name(out, info->name);
            else
                text_append(out, ",", 1);
            text_add_number(out, function->features.of[i]);
        }
    }
}

void record_write(const struct record *record, struct text *out)
{
    const size_t start = out->length;
    text_format(out, "%s%d", opening, RECORD_VERSION);
    write_fields(record_fields, record, out);
    for (size_t i = 0; i < record->count; i++) {
        text_add(out, "\n");
        function_record_write(&record->functions[i], out);
    }
    const char *const checksum = hash_to_string(hash_bytes(out->data + start, out->length - start));
    text_format(out, "%s%s\n", closing, checksum);
}

struct features function_record_portable_features(const struct function_record *function)
{
    struct features features = function->features;
    if (function->shared)
        features.known[GROUP_ELF] = features.known[GROUP_IR] = false;
    return features;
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

/* Fields that this version does not know are skipped, so a format can gain some and stay itself. */
static bool parse_fields(char *line, const struct field *fields, void *subject,
                         struct features *features)
{
    while (line) {
        char *value = strsep(&line, "\t");
        const char *const name = strsep(&value, "=");
        if (!value)
            return error_set("'%.40s' is not a field", name);
        const struct field *field = fields;
        while (field->name && strcmp(field->name, name) != 0)
            field++;
        void *const member = (char *)subject + field->offset;
        if (field->name && !field->numeric)
            *(const char **)member = string_unescape(value);
        else if (field->name && !string_to_number(value, member))
            return error_set("'%s' is not a number", name);
        for (enum feature_group group = 0; features && !field->name && group < GROUP_COUNT; group++)
            if (string_equal(name, feature_groups[group].name) &&
                !features_parse(value, group, features))
                return false;
    }
    return true;
}

bool function_record_parse(char *line, struct function_record *function)
{
    *function = (struct function_record){0};
    if (!string_equal(strsep(&line, "\t"), "function"))
        return error_set("expected a function");
    return parse_fields(line, function_fields, function, &function->features) &&
           (function->name || error_set("a function has no name"));
}

bool record_parse(const char *bytes, size_t length, struct record *record)
{
    *record = (struct record){0};
    char *const copy = string_slice(bytes, length);
    if (!string_after(copy, opening))
        return error_set("not mlcc feedback");
    const unsigned long version = strtoul(copy + strlen(opening), NULL, 10);
    if (version != RECORD_VERSION)
        return error_set("format version %lu, but this mlcc reads %d", version, RECORD_VERSION);
    if (length <= strlen(opening) + LAST_LINE_LENGTH)
        return error_set("cut short");
    const size_t body = length - LAST_LINE_LENGTH - 1;
    record->checksum = hash_bytes(copy, body);
    if (!string_equal(copy + body,
                      string_format("%s%s\n", closing, hash_to_string(record->checksum))))
        return error_set(string_after(copy + body, closing) ? "its checksum is wrong"
                                                            : "cut short");
    copy[body] = '\0';

    char *rest = copy + strlen(opening);
    char *head = strsep(&rest, "\n");
    strsep(&head, "\t");
    if (!parse_fields(head, record_fields, record, NULL))
        return false;
    while (rest)
        if (!function_record_parse(strsep(&rest, "\n"),
                                   ARENA_PUSH(record->functions, record->count)))
            return false;
    return (record->kind && record->id) || error_set("it has no kind or no id");
}

struct hash record_key(const struct record *record)
{
    struct hash key = {0};
    hash_add_string(&key, record->kind);
    hash_add_string(&key, record->id);
    return key;
}

bool record_is_of_compile(const struct record *record)
{
    return string_equal(record->kind, RECORD_BUILD) || string_equal(record->kind, RECORD_REBUILD);
}

const char *record_level(const struct record *record)
{
    const struct strings options = strings_split(record->options ? record->options : "", " ");
    for (size_t i = options.count; i-- > 0;)
        if (string_after(options.items[i], "-O"))
            return options.items[i] + 2;
    return "";
}

bool record_is_plain(const struct record *record)
{
    return record->mode && string_matches(record->mode, "plain inlining");
}

const struct function_record *record_function(const struct record *record, const char *name)
{
    for (size_t i = 0; i < record->count; i++)
        if (string_equal(record->functions[i].name, name))
            return &record->functions[i];
    return NULL;
}

/* Where the next opening is after the first byte, or `left`. */
static size_t next_opening(const char *bytes, size_t left)
{
    const char *next = bytes;
    do
        next = memmem(next + 1, left - (size_t)(next + 1 - bytes), opening, strlen(opening));
    while (next && !isdigit((unsigned char)next[strlen(opening)]));
    return next ? (size_t)(next - bytes) : left;
}

/* A record that was cut short runs straight into the next one's opening. One that is whole ends
 * with its last line, whatever follows. */
static size_t piece_length(const char *bytes, size_t left)
{
    const size_t length = next_opening(bytes, left);
    const char *const last =
        string_after(bytes, opening) ? memmem(bytes, length, closing, strlen(closing)) : NULL;
    const size_t whole = last ? (size_t)(last - bytes) + 1 + LAST_LINE_LENGTH : length;
    return whole < length ? whole : length;
}

bool record_deliver(const char *bytes, size_t length, record_reader *reader, void *context)
{
    const uint64_t mark = arena_mark();
    struct record record;
    const bool intact = record_parse(bytes, length, &record);
    if (!intact || !reader(&record, bytes, length, context))
        arena_release(mark);
    return intact;
}

enum { MOST_NAMED = 1000, READ_BYTES = 1 << 18, MOST_RECORD_BYTES = 1 << 28 };

struct scan {
    const char *name;
    struct strings *problems;
    size_t seen, refused;
};

static void count_piece(struct scan *scan, bool intact)
{
    scan->seen++;
    if (!intact && ++scan->refused <= MOST_NAMED)
        strings_add(scan->problems,
                    string_format("%s: record %zu: %s", scan->name, scan->seen, error_last()));
}

static void finish_scan(const struct scan *scan)
{
    if (scan->refused > MOST_NAMED)
        strings_add(scan->problems,
                    string_format("%s: and %zu more", scan->name, scan->refused - MOST_NAMED));
}

void record_scan(const struct text *contents, const char *name, record_visitor *visit,
                 void *context, struct strings *problems)
{
    struct scan scan = {.name = name, .problems = problems};
    for (size_t start = 0; start < contents->length;) {
        const char *const bytes = contents->data + start;
        const size_t length = piece_length(bytes, contents->length - start);
        struct record record;
        const bool intact = record_parse(bytes, length, &record);
        count_piece(&scan, intact);
        if (intact)
            visit(&record, bytes, length, context);
        start += length;
    }
    finish_scan(&scan);
}

/* As piece_length() when more bytes are to come, or 0 if they could still change the answer. Bytes
 * that cannot be a record are given up in parts, so that they need not all be held. */
static size_t settled_piece_length(const char *bytes, size_t left)
{
    const size_t length = piece_length(bytes, left);
    if (length + sizeof opening <= left)
        return length;
    const size_t most = string_after(bytes, opening) ? MOST_RECORD_BYTES : READ_BYTES;
    return left > most ? left - sizeof opening : 0;
}

/* Drops the first `used` bytes and reads more. Returns false at the end of the source. */
static bool refill(struct record_source source, struct text *buffer, size_t used)
{
    if (used > 0)
        memmove(buffer->data, buffer->data + used, buffer->length - used);
    buffer->length -= used;
    const size_t wanted = buffer->length > READ_BYTES ? buffer->length : READ_BYTES;
    const ssize_t got = source.read(source.handle, text_reserve(buffer, wanted), wanted);
    buffer->length += got > 0 ? (size_t)got : 0;
    buffer->data[buffer->length] = '\0';
    return got > 0;
}

void record_stream(struct record_source source, record_reader *reader, void *context,
                   struct strings *problems)
{
    struct scan scan = {.name = source.name, .problems = problems};
    struct text buffer = {0};
    size_t start = 0;
    for (bool more = true; more;) {
        more = refill(source, &buffer, start);
        for (start = 0; start < buffer.length;) {
            const char *const bytes = buffer.data + start;
            const size_t left = buffer.length - start;
            const size_t length = (more ? settled_piece_length : piece_length)(bytes, left);
            if (length == 0)
                break;
            count_piece(&scan, record_deliver(bytes, length, reader, context));
            start += length;
        }
    }
    arena_resize(buffer.data, 0);
    finish_scan(&scan);
}

struct descriptor {
    int fd, error;
};

static ssize_t read_descriptor(void *handle, void *bytes, size_t most)
{
    struct descriptor *const descriptor = handle;
    const ssize_t got = TEMP_FAILURE_RETRY(read(descriptor->fd, bytes, most));
    descriptor->error = got < 0 ? errno : 0;
    return got;
}

bool record_stream_file(int fd, const char *name, record_reader *reader, void *context,
                        struct strings *problems)
{
    struct descriptor descriptor = {.fd = fd};
    record_stream((struct record_source){name, read_descriptor, &descriptor}, reader, context,
                  problems);
    errno = descriptor.error;
    return descriptor.error == 0;
}
