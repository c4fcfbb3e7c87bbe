#include "learn/tune/products.h"

#include "base/error.h"
#include "base/file.h"
#include "base/pack.h"
#include "base/path.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The list exists exactly while the tree may hold trials. */
static const char kept_folder[] = "plain", list_file[] = "plain/list",
                  outdate_file[] = "plain/outdate";

enum kind { KIND_OTHER, KIND_INPUT, KIND_LINKED };

static enum kind kind_of(const char *path)
{
    Elf32_Ehdr head = {0};
    const int fd = file_open_regular(path);
    if (fd < 0)
        return KIND_OTHER;
    const bool whole = read(fd, &head, sizeof head) == sizeof head;
    close(fd);
    if (whole && memcmp(&head, ELFMAG, SELFMAG) == 0)
        return head.e_type == ET_EXEC || head.e_type == ET_DYN ? KIND_LINKED : KIND_INPUT;
    return memcmp(&head, "!<arch>\n", 8) == 0 || memcmp(&head, "!<thin>\n", 8) == 0 ? KIND_INPUT
                                                                                    : KIND_OTHER;
}

const char *snapshot_file(const char *snapshot, size_t index)
{
    return string_format("%s/%zu", snapshot, index);
}

bool products_keep(const struct session *session, const struct strings *paths,
                   struct products *products)
{
    const char *const folder = session_path(session, kept_folder);
    *products = (struct products){.plain = folder, .built = folder};
    struct strings sorted = {0};
    struct strings inputs = {0};
    strings_extend(&sorted, paths);
    strings_sort(&sorted);
    for (size_t i = 0; i < sorted.count; i++) {
        const bool repeated = i > 0 && string_equal(sorted.items[i - 1], sorted.items[i]);
        const enum kind kind = repeated ? KIND_OTHER : kind_of(sorted.items[i]);
        if (kind != KIND_OTHER)
            strings_add(kind == KIND_LINKED ? &products->paths : &inputs, sorted.items[i]);
    }
    products->linked = products->paths.count;
    for (size_t i = 0; i < products->linked; i++)
        products->linked_bytes += file_size(products->paths.items[i]);
    strings_extend(&products->paths, &inputs);

    struct text list = {0};
    bool done = directory_remove(folder) && directory_make(folder);
    for (size_t i = 0; done && i < products->paths.count; i++) {
        pack_string(&list, products->paths.items[i]);
        done = file_copy(products->paths.items[i], snapshot_file(folder, i));
    }
    return done && file_publish(session_path(session, list_file), list.data, list.length);
}

bool products_outdate_on_return(const struct session *session)
{
    return file_append(session_path(session, outdate_file), "", 0);
}

void file_age(const char *path)
{
    /* Ninja takes a time of 0 to mean that there is no such file, and 1 to stand for 0. */
    utimensat(AT_FDCWD, path, (const struct timespec[]){{0, UTIME_OMIT}, {2, 0}}, 0);
}

static bool is_copy_of(const char *path, const char *original)
{
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(original, &b) == 0 && a.st_size == b.st_size &&
           a.st_mtim.tv_sec == b.st_mtim.tv_sec && a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
}

void products_return(const struct session *session)
{
    struct text list = {0};
    if (!file_read(session_path(session, list_file), &list))
        return;
    struct strings paths = {0};
    for (struct unpacker in = {list.data, list.length, false}; in.left > 0 && !in.failed;)
        strings_add(&paths, unpack_string(&in));
    const char *const folder = session_path(session, kept_folder);
    const bool outdate = file_is_regular(session_path(session, outdate_file));
    /* All trials go first: that needs no room on the disk, and makes some. */
    for (size_t i = 0; i < paths.count; i++)
        if (!is_copy_of(paths.items[i], snapshot_file(folder, i)))
            unlink(paths.items[i]);
    directory_remove(session_path(session, "builds"));
    for (size_t i = 0; i < paths.count; i++) {
        if (!file_is_regular(paths.items[i]))
            file_copy(snapshot_file(folder, i), paths.items[i]);
        if (outdate)
            file_age(paths.items[i]);
    }
    products_release(session);
}

void products_release(const struct session *session)
{
    unlink(session_path(session, list_file));
    directory_remove(session_path(session, kept_folder));
}

bool products_take_snapshot(struct products *products, const char *snapshot)
{
    bool done = directory_make(snapshot);
    for (size_t i = 0; done && i < products->linked; i++) {
        /* A failed link leaves nothing, and a view needs a file to appear over. */
        const char *const path = products->paths.items[i];
        done = (file_is_regular(path) || file_copy(snapshot_file(products->plain, i), path)) &&
               file_copy(path, snapshot_file(snapshot, i));
    }
    products->built = snapshot;
    return done;
}

/* A workload such as `make check` must not take the copy to be out of date. */
static bool copy_as_new(const char *from, const char *to, struct timespec now)
{
    return file_copy(from, to) &&
           (utimensat(AT_FDCWD, to, (const struct timespec[]){now, now}, 0) == 0 ||
            error_from_errno("touch", to));
}

const char *products_lend(struct products *products, const struct session *session,
                          const char *snapshot)
{
    /* A new file tends to get the memory of the last one removed. With an odd number kept, both
     * sides of a pair get each one's in turn. */
    enum { KEPT_COPIES = 11 };
    const char *const copy =
        session_path(session, string_format("builds/copy%zu", products->loans++ % KEPT_COPIES));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    bool done = directory_make(copy);
    for (size_t i = 0; done && i < products->linked; i++)
        done = copy_as_new(snapshot_file(snapshot, i), snapshot_file(copy, i), now);
    return done ? copy : NULL;
}

bool products_swap_in(struct products *products, const char *snapshot)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    bool done = products->swapped = true;
    for (size_t i = 0; done && i < products->linked; i++)
        done = copy_as_new(snapshot_file(snapshot, i), products->paths.items[i], now);
    return done;
}

bool products_swap_back(struct products *products)
{
    bool done = true;
    for (size_t i = 0; done && products->swapped && i < products->linked; i++)
        done = file_copy(snapshot_file(products->built, i), products->paths.items[i]);
    products->swapped = false;
    return done;
}
