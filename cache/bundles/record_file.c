#include "cache/bundles/record_file.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

static ssize_t read_archive(void *file, void *bytes, size_t most)
{
    return gzread(file, bytes, (unsigned)most);
}

/* What comes before a fault is still read. zlib passes a file that is not compressed through. */
void archive_stream(const char *path, record_reader *reader, void *context,
                    struct strings *problems)
{
    const int fd = file_open_regular(path);
    gzFile file = fd < 0 ? NULL : gzdopen(fd, "rb");
    if (!file) {
        strings_add(problems, string_copy(error_last()));
        return;
    }
    record_stream((struct record_source){path, read_archive, file}, reader, context, problems);
    int code;
    gzerror(file, &code);
    if (gzclose(file) != Z_OK || code != Z_OK)
        strings_add(problems, string_format("%s: it is cut short or damaged", path));
}

struct archive {
    const struct text *header;
    const struct record_set *records;
    const char *mode; /* for gzdopen() */
    gzFile file;
    bool write_failed;
    const char *records_error; /* why the records could not be read, or NULL */
};

static bool write_bytes(const char *bytes, size_t length, void *context)
{
    struct archive *const archive = context;
    archive->write_failed = gzfwrite(bytes, 1, length, archive->file) != length;
    return !archive->write_failed;
}

static bool write_archive(int fd, void *context)
{
    struct archive *const archive = context;
    archive->file = gzdopen(dup(fd), archive->mode);
    if (!archive->file)
        return false;
    const bool written = write_bytes(archive->header->data, archive->header->length, archive) &&
                         record_set_each(archive->records, write_bytes, archive);
    if (written)
        return gzclose(archive->file) == Z_OK;
    const int cause = errno;
    if (!archive->write_failed)
        archive->records_error = string_copy(error_last());
    gzclose(archive->file);
    errno = cause;
    return false;
}

bool archive_write(const char *path, const struct text *header, const struct record_set *records)
{
    /* With "T", zlib writes the bytes as they are. */
    struct archive archive = {
        .header = header, .records = records, .mode = string_ends(path, ".gz") ? "wb" : "wbT"};
    return file_publish_with(path, write_archive, &archive) ||
           (archive.records_error && error_set("%s", archive.records_error));
}
