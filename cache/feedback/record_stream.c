#include "cache/feedback/record_stream.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/error.h"

static const char opening[] = RECORD_OPENING, closing[] = RECORD_CLOSING;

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
    const size_t whole = last ? (size_t)(last - bytes) + RECORD_CLOSING_LENGTH : length;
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

static void keep_record(const struct record *record, const char *bytes, size_t length,
                        void *context)
{
    (void)bytes, (void)length;
    struct records *const records = context;
    *ARENA_PUSH(records->items, records->count) = *record;
}

struct records record_list(const struct text *contents, const char *name, struct strings *problems)
{
    struct records records = {0};
    record_scan(contents, name, keep_record, &records, problems);
    return records;
}

/* As piece_length() when more bytes are to come, or 0 if they could still change the answer. Bytes
 * that cannot be a record are given up in parts, so that they need not all be held. */
static size_t final_piece_length(const char *bytes, size_t left)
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
            const size_t length = (more ? final_piece_length : piece_length)(bytes, left);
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
