#include "learn/feedback/archive.h"

#include "base/error.h"
#include "base/file.h"

#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 16, MOST_BYTES = 1 << 30 };

/* What comes before a fault is still read. zlib passes a file that is not compressed through. */
static bool read_all(const char *path, struct text *contents)
{
    const int fd = file_open_regular(path);
    gzFile file = fd < 0 ? NULL : gzdopen(fd, "rb");
    if (!file)
        return false;
    int got = 1;
    while (got > 0 && contents->length < MOST_BYTES) {
        char chunk[CHUNK_BYTES];
        got = gzread(file, chunk, sizeof chunk);
        text_append(contents, chunk, got > 0 ? (size_t)got : 0);
    }
    if (gzclose(file) != Z_OK || got < 0)
        return error_set("%s: it is cut short or damaged", path);
    return got == 0 || error_set("%s: only its first GiB is read", path);
}

void archive_scan(const char *path, record_visitor *visit, void *context, struct strings *problems)
{
    struct text contents = {0};
    if (!read_all(path, &contents))
        strings_add(problems, string_copy(error_last()));
    record_scan(&contents, path, visit, context, problems);
}

static bool compress_text(const struct text *plain, struct text *packed)
{
    const int fd = file_anonymous();
    gzFile file = fd < 0 ? NULL : gzdopen(dup(fd), "wb");
    const bool written = file && gzfwrite(plain->data, 1, plain->length, file) == plain->length;
    const bool done = file && gzclose(file) == Z_OK && written && file_read_descriptor(fd, packed);
    if (fd >= 0)
        close(fd);
    return done || error_set("the records could not be compressed");
}

bool archive_write(const char *path, const struct text *records)
{
    struct text packed = {0};
    if (!string_ends(path, ".gz"))
        return file_publish(path, records->data, records->length);
    return compress_text(records, &packed) && file_publish(path, packed.data, packed.length);
}
