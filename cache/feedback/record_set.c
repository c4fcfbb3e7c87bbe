#include "cache/feedback/record_set.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4 << 20 };

struct member {
    struct hash key;
    uint64_t rank[3];
    uint64_t offset; /* in the file, which the buffer continues */
    size_t length;
};

struct record_set {
    void *members; /* a tree of tsearch() */
    size_t count;
    const char *folder;
    int fd;    /* -1 until the buffer first fills */
    int error; /* the errno of the first failure, or 0 */
    uint64_t file_length;
    struct text buffer;
};

struct record_set *record_set_new(void)
{
    struct record_set *const set = arena_alloc(1, sizeof *set);
    const char *const folder = getenv("TMPDIR");
    set->folder = folder && *folder ? folder : P_tmpdir;
    set->fd = -1;
    text_reserve(&set->buffer, 1);
    return set;
}

void record_set_free(struct record_set *set)
{
    tdestroy(set->members, free);
    arena_resize(set->buffer.data, 0);
    if (set->fd >= 0)
        close(set->fd);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_key(const void *left, const void *right)
{
    const struct hash a = ((const struct member *)left)->key;
    const struct hash b = ((const struct member *)right)->key;
    return a.high != b.high ? compare_numbers(a.high, b.high) : compare_numbers(a.low, b.low);
}

static bool outranks(const struct member *a, const struct member *b)
{
    int order = 0;
    for (size_t i = 0; !order && i < COUNT_OF(a->rank); i++)
        order = compare_numbers(a->rank[i], b->rank[i]);
    return order > 0;
}

static struct member member_for(const struct record *record, uint64_t priority)
{
    return (struct member){.key = record_key(record),
                           .rank = {record_number(record, "time"), priority, record->checksum.low}};
}

static struct member *find(const struct record_set *set, const struct member *like)
{
    struct member *const *const node = tfind(like, &set->members, by_key);
    return node ? *node : NULL;
}

static void flush(struct record_set *set)
{
    if (set->fd < 0) {
        char *const path = string_format("%s/mlcc-XXXXXX", set->folder);
        set->fd = mkostemp(path, O_CLOEXEC);
        if (set->fd >= 0)
            unlink(path);
    }
    if (set->fd < 0 || !file_write_descriptor(set->fd, set->buffer.data, set->buffer.length))
        set->error = errno;
    set->file_length += set->buffer.length;
    set->buffer.length = 0;
}

static void insert(struct record_set *set, struct member member)
{
    struct member *const added = malloc(sizeof *added);
    if (added)
        *added = member;
    if (added && tsearch(added, &set->members, by_key)) {
        set->count++;
        return;
    }
    free(added);
    set->error = ENOMEM;
}

void record_set_add(struct record_set *set, const struct record *record, const char *bytes,
                    size_t length, uint64_t priority)
{
    struct member member = member_for(record, priority);
    struct member *const known = find(set, &member);
    if (set->error || (known && !outranks(&member, known)))
        return;
    if (set->buffer.length > BUFFER_BYTES)
        flush(set);
    member.offset = set->file_length + set->buffer.length;
    member.length = length;
    text_append(&set->buffer, bytes, length);
    if (known)
        *known = member;
    else
        insert(set, member);
}

void record_set_subtract(struct record_set *set, const struct record *record, uint64_t priority)
{
    const struct member member = member_for(record, priority);
    struct member *const known = find(set, &member);
    if (!known || outranks(known, &member))
        return;
    tdelete(known, &set->members, by_key);
    free(known);
    set->count--;
}

size_t record_set_count(const struct record_set *set)
{
    return set->count;
}

/* The member of a node at the moment when twalk_r() meets it in sorted order, or else NULL. */
static const struct member *member_in_order(const void *node, VISIT moment)
{
    return moment == postorder || moment == leaf ? *(const struct member *const *)node : NULL;
}

static void digest_node(const void *node, VISIT moment, void *digest)
{
    const struct member *const member = member_in_order(node, moment);
    if (member)
        hash_add_number(digest, member->rank[2]);
}

struct hash record_set_digest(const struct record_set *set)
{
    struct hash digest = {0};
    twalk_r(set->members, digest_node, &digest);
    return digest;
}

struct traversal {
    const struct record_set *set;
    bool (*visit)(const char *, size_t, void *);
    void *context;
    struct text bytes;
    bool stopped;
};

static bool visit_member(struct traversal *traversal, const struct member *member)
{
    const struct record_set *const set = traversal->set;
    if (member->offset >= set->file_length)
        return traversal->visit(set->buffer.data + (member->offset - set->file_length),
                                member->length, traversal->context);
    char *const bytes = text_reserve(&traversal->bytes, member->length);
    if (pread(set->fd, bytes, member->length, (off_t)member->offset) != (ssize_t)member->length)
        return error_from_errno("read a temporary file in", set->folder);
    return traversal->visit(bytes, member->length, traversal->context);
}

static void visit_node(const void *node, VISIT moment, void *context)
{
    struct traversal *const traversal = context;
    const struct member *const member = member_in_order(node, moment);
    if (member && !traversal->stopped)
        traversal->stopped = !visit_member(traversal, member);
}

bool record_set_each(const struct record_set *set,
                     bool (*visit)(const char *bytes, size_t length, void *context), void *context)
{
    if (set->error) {
        errno = set->error;
        return error_from_errno("write a temporary file in", set->folder);
    }
    struct traversal traversal = {.set = set, .visit = visit, .context = context};
    text_reserve(&traversal.bytes, 1);
    twalk_r(set->members, visit_node, &traversal);
    return !traversal.stopped;
}
