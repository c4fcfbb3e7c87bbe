#include "extract/elf/archive.h"

#include "base/arena.h"
#include "base/files/path.h"

#include <ar.h>
#include <stdlib.h>
#include <string.h>

#define THIN_MAGIC "!<thin>\n"

/* A short name ends with '/'. A long one is "/OFFSET", into the table of long names. */
static const char *member_name(const struct ar_hdr *header, struct bytes long_names)
{
    const char *name = string_trim(string_slice(header->ar_name, sizeof header->ar_name));
    uint64_t offset;
    if (name[0] == '/' && string_to_number(name + 1, &offset) && offset < long_names.length) {
        const char *const start = long_names.data + offset;
        const char *const end = memchr(start, '\n', long_names.length - offset);
        name = string_slice(start, end ? (size_t)(end - start) : 0);
    }
    return string_slice(name, strlen(name) - string_ends(name, "/"));
}

static void open_thin_member(const char *archive, struct archive_member *member)
{
    member->path = path_resolve(path_join(path_directory(archive), member->name));
    member->contents = member->path ? bytes_map(member->path) : (struct bytes){0};
}

bool archive_read(const char *path, struct bytes contents, struct archive *archive)
{
    *archive = (struct archive){0};
    const bool thin = bytes_start_with(contents, THIN_MAGIC);
    if (!thin && !bytes_start_with(contents, ARMAG))
        return false;
    struct bytes long_names = {0};
    for (size_t at = SARMAG; at + sizeof(struct ar_hdr) <= contents.length; at += at % 2) {
        const struct ar_hdr *const header = (const struct ar_hdr *)(contents.data + at);
        at += sizeof *header;
        const struct bytes body = {
            contents.data + at,
            strtoull(string_slice(header->ar_size, sizeof header->ar_size), NULL, 10)};
        const bool is_table = header->ar_name[0] == '/' && strchr(" /S", header->ar_name[1]);
        const size_t stored = thin && !is_table ? 0 : body.length;
        if (stored > contents.length - at)
            return false;
        at += stored;
        if (is_table) {
            long_names = header->ar_name[1] == '/' ? body : long_names;
            continue;
        }
        struct archive_member *const member = ARENA_PUSH(archive->members, archive->count);
        *member = (struct archive_member){member_name(header, long_names), NULL, body};
        if (thin)
            open_thin_member(path, member);
    }
    return true;
}

void archive_append(struct text *out, const char *name, struct bytes contents)
{
    if (out->length == 0)
        text_add(out, ARMAG);
    text_format(out, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG,
                string_format("%.15s/", path_base(name)), 0, 0, 0, 644, contents.length);
    text_append(out, contents.data, contents.length);
    text_append(out, "\n", contents.length % 2);
}
