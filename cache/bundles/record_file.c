#include "cache/bundles/record_file.h"

#include "base/error.h"
#include "base/files/file.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

static ssize_t read_compressed(void *file, void *bytes, size_t most)
{
    return gzread(file, bytes, (unsigned)most);
}

/* What comes before a fault is still read. zlib passes a file that is not compressed through. */
void record_file_stream(const char *path, record_reader *reader, void *context,
                        struct strings *problems)
{
    const int fd = file_open_regular(path);
    gzFile file = fd < 0 ? NULL : gzdopen(fd, "rb");
    if (!file) {
        strings_add(problems, string_copy(error_last()));
        return;
    }
    record_stream((struct record_source){path, read_compressed, file}, reader, context, problems);
    int code;
    gzerror(file, &code);
    if (gzclose(file) != Z_OK || code != Z_OK)
        strings_add(problems, string_format("%s: it is cut short or damaged", path));
}

struct writer {
    const struct text *header;
    const struct record_set *records;
    const char *mode; /* for gzdopen() */
    gzFile file;
    bool write_failed;
    const char *records_error; /* why the records could not be read, or NULL */
};

static bool write_bytes(const char *bytes, size_t length, void *context)
{
    struct writer *const writer = context;
    writer->write_failed = gzfwrite(bytes, 1, length, writer->file) != length;
    return !writer->write_failed;
}

static bool write_records(int fd, void *context)
{
    struct writer *const writer = context;
    writer->file = gzdopen(dup(fd), writer->mode);
    if (!writer->file)
        return false;
    const bool written = write_bytes(writer->header->data, writer->header->length, writer) &&
                         record_set_each(writer->records, write_bytes, writer);
    if (written)
        return gzclose(writer->file) == Z_OK;
    const int cause = errno;
    if (!writer->write_failed)
        writer->records_error = string_copy(error_last());
    gzclose(writer->file);
    errno = cause;
    return false;
}

bool record_file_write(const char *path, const struct text *header,
                       const struct record_set *records)
{
    /* With "T", zlib writes the bytes as they are. */
    struct writer writer = {
        .header = header, .records = records, .mode = string_ends(path, ".gz") ? "wb" : "wbT"};
    return file_publish_with(path, write_records, &writer) ||
           (writer.records_error && error_set("%s", writer.records_error));
}
