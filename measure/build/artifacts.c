#include "measure/build/artifacts.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/file_time.h"
#include "base/files/path.h"
#include "base/files/undo.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum kind { KIND_TEXT, KIND_DATA, KIND_OBJECT, KIND_ARCHIVE, KIND_LINKED };

static enum kind kind_of(const char *path)
{
    union {
        Elf32_Ehdr elf;
        char bytes[8192];
    } head;
    const int fd = file_open_regular(path);
    if (fd < 0)
        return KIND_TEXT;
    const ssize_t length = read(fd, &head, sizeof head);
    close(fd);
    if (length >= (ssize_t)sizeof head.elf && memcmp(&head, ELFMAG, SELFMAG) == 0)
        return head.elf.e_type == ET_EXEC || head.elf.e_type == ET_DYN ? KIND_LINKED : KIND_OBJECT;
    if (length >= 4 && memcmp(&head, "BC\xC0\xDE", 4) == 0)
        return KIND_OBJECT; /* LLVM bitcode */
    if (length >= 8 && (memcmp(&head, "!<arch>\n", 8) == 0 || memcmp(&head, "!<thin>\n", 8) == 0))
        return KIND_ARCHIVE;
    return length > 0 && memchr(&head, 0, (size_t)length) ? KIND_DATA : KIND_TEXT;
}

bool file_is_artifact(const char *path)
{
    return kind_of(path) >= KIND_OBJECT;
}

const char *snapshot_file(const char *snapshot, size_t index)
{
    return string_format("%s/%zu", snapshot, index);
}

/* Nothing says who wrote a file, and the user may have saved one during the build. So a file counts
 * as derived only if it is binary, not hidden, and no older than the first program. Any other file
 * that a trial writes is left to the next build; see UNDO_CHECK_FOLDER. */
static void find_derived(const struct workspace *workspace, const struct strings *data,
                         struct artifacts *artifacts)
{
    struct timespec first = {0};
    for (size_t i = 0; i < artifacts->linked; i++) {
        const struct timespec time = file_time(artifacts->paths.items[i]);
        first = i == 0 || time_compare(time, first) < 0 ? time : first;
    }
    for (size_t i = 0; i < data->count; i++)
        if (path_base(data->items[i])[0] != '.' && !workspace_protects(workspace, data->items[i]) &&
            time_compare(file_time(data->items[i]), first) >= 0)
            strings_add(&artifacts->derived, data->items[i]);
    artifacts->derived_signatures = arena_alloc(artifacts->derived.count, sizeof(struct hash));
    artifacts_note_derived(artifacts);
}

static void classify(const struct workspace *workspace, const struct strings *made,
                     const char *executable, struct artifacts *artifacts)
{
    struct strings sorted = {0};
    struct strings of_kind[KIND_LINKED + 1] = {0};
    strings_extend(&sorted, made);
    strings_sort(&sorted);
    for (size_t i = 0; i < sorted.count; i++) {
        const char *const path = sorted.items[i];
        if (i > 0 && string_equal(sorted.items[i - 1], path))
            continue;
        const enum kind kind = kind_of(path);
        /* Like an archive, a program that no workload runs is left out of the snapshots. */
        const bool unused = kind == KIND_LINKED && executable && !string_equal(path, executable);
        strings_add(&of_kind[unused ? KIND_ARCHIVE : kind], path);
    }
    artifacts->linked = of_kind[KIND_LINKED].count;
    for (enum kind kind = KIND_LINKED; kind >= KIND_OBJECT; kind--)
        strings_extend(&artifacts->paths, &of_kind[kind]);
    for (size_t i = 0; i < artifacts->linked; i++)
        artifacts->linked_bytes += file_size(artifacts->paths.items[i]);
    find_derived(workspace, &of_kind[KIND_DATA], artifacts);
}

/* The programs and libraries are copied in any case, as the plain build's snapshot. */
static bool save_files(const struct workspace *workspace, const struct artifacts *artifacts,
                       struct undo_entries *entries)
{
    const struct strings *const paths = &artifacts->paths;
    for (size_t i = 0; i < paths->count + artifacts->derived.count; i++) {
        const bool derived = i >= paths->count;
        struct undo_entry entry = {.action = UNDO_RESTORE_DERIVED,
                                   .path = derived ? artifacts->derived.items[i - paths->count]
                                                   : paths->items[i],
                                   .other = snapshot_file(artifacts->plain, i)};
        if (!derived)
            entry.action =
                kind_of(entry.path) == KIND_OBJECT ? UNDO_RESTORE_OBJECT : UNDO_RESTORE_LINKED;
        const bool exposed = !workspace_protects(workspace, entry.path);
        if ((exposed || i < artifacts->linked) && !file_copy(entry.path, entry.other))
            return false;
        if (exposed)
            undo_add(entries, entry);
    }
    return true;
}

bool artifacts_keep(const struct workspace *workspace, const struct strings *made,
                    const char *executable, struct artifacts *artifacts)
{
    const struct session *const session = workspace->session;
    const char *const folder = session_path(session, "plain");
    *artifacts = (struct artifacts){.session = session, .plain = folder, .built = folder};
    classify(workspace, made, executable, artifacts);
    struct undo_entries entries = {0};
    undo_add(&entries, (struct undo_entry){.action = UNDO_REMOVE_LAST, .path = folder});
    if (!session_log(session, &entries) || !directory_remove(folder) || !directory_make(folder))
        return false;
    entries = (struct undo_entries){0};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (size_t i = 0; !workspace->private && i < workspace->count; i++)
        undo_add(&entries, (struct undo_entry){.action = UNDO_CHECK_FOLDER,
                                               .path = workspace->folders[i].path,
                                               .other = session->state,
                                               .after = now});
    return save_files(workspace, artifacts, &entries) && session_log(session, &entries);
}

bool artifacts_outdate_on_undo(const struct artifacts *artifacts, const struct workspace *workspace,
                               size_t count)
{
    struct undo_entries entries = {0};
    for (size_t i = 0; i < count; i++)
        if (!workspace_protects(workspace, artifacts->paths.items[i]))
            undo_add(&entries, (struct undo_entry){.action = UNDO_OUTDATE,
                                                   .path = artifacts->paths.items[i]});
    return session_log(artifacts->session, &entries);
}

void artifacts_note_derived(struct artifacts *artifacts)
{
    for (size_t i = 0; i < artifacts->derived.count; i++)
        artifacts->derived_signatures[i] = file_signature(artifacts->derived.items[i]);
}

bool artifacts_check_derived(struct artifacts *artifacts)
{
    struct undo_entries entries = {0};
    for (size_t i = 0; i < artifacts->derived.count; i++)
        if (!hash_equal(artifacts->derived_signatures[i],
                        file_signature(artifacts->derived.items[i])))
            undo_add(&entries,
                     (struct undo_entry){.action = UNDO_KEEP, .path = artifacts->derived.items[i]});
    return entries.count == 0 || session_log(artifacts->session, &entries);
}

bool artifacts_take_snapshot(struct artifacts *artifacts, const char *snapshot)
{
    bool done = directory_make(snapshot);
    for (size_t i = 0; done && i < artifacts->linked; i++) {
        /* A failed link leaves nothing, and a view needs a file to appear over. */
        const char *const path = artifacts->paths.items[i];
        done = (file_is_regular(path) || file_copy(snapshot_file(artifacts->plain, i), path)) &&
               file_copy(path, snapshot_file(snapshot, i));
    }
    artifacts->built = snapshot;
    return done;
}

/* A workload such as `make check` must not take the copy to be out of date. */
static bool copy_as_new(const char *from, const char *to, struct timespec now)
{
    return file_copy(from, to) &&
           (utimensat(AT_FDCWD, to, (const struct timespec[]){now, now}, 0) == 0 ||
            error_from_errno("touch", to));
}

/* A new file tends to get the memory of the last one removed. With an odd number of folders, both
 * sides of a pair get each one's in turn. Their names have one length, because that of a program's
 * path moves its stack. */
static const char *next_copy_folder(struct artifacts *artifacts)
{
    enum { KEPT_COPIES = 11 };
    return session_path(artifacts->session,
                        string_format("builds/copy%02zu", artifacts->copies++ % KEPT_COPIES));
}

const char *artifacts_copy_snapshot(struct artifacts *artifacts, const char *snapshot)
{
    const char *const copy = next_copy_folder(artifacts);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    bool done = directory_make(copy);
    for (size_t i = 0; done && i < artifacts->linked; i++)
        done = copy_as_new(snapshot_file(snapshot, i), snapshot_file(copy, i), now);
    return done ? copy : NULL;
}

const char *artifacts_copy_executable(struct artifacts *artifacts, const char *snapshot)
{
    const char *const folder = next_copy_folder(artifacts);
    const char *const copy = path_join(folder, path_base(artifacts->paths.items[0]));
    return directory_make(folder) && file_copy(snapshot_file(snapshot, 0), copy) ? copy : NULL;
}

bool artifacts_swap_in(struct artifacts *artifacts, const char *snapshot)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    session_mark_alive(artifacts->session);
    bool done = artifacts->swapped = true;
    for (size_t i = 0; done && i < artifacts->linked; i++)
        done = copy_as_new(snapshot_file(snapshot, i), artifacts->paths.items[i], now);
    return done;
}

bool artifacts_swap_back(struct artifacts *artifacts)
{
    bool done = true;
    for (size_t i = 0; done && artifacts->swapped && i < artifacts->linked; i++)
        done = file_copy(snapshot_file(artifacts->built, i), artifacts->paths.items[i]);
    artifacts->swapped = false;
    return done;
}
