#include "profile/samples/binaries.h"

#include "base/files/walk.h"
#include "extract/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>

/* In hexadecimal; "" if the file has none. */
static const char *build_id_of(struct bytes file)
{
    Elf *const elf = elf_open_bytes(file);
    const void *id = NULL;
    const ssize_t length = elf ? dwelf_elf_gnu_build_id(elf, &id) : 0;
    struct text text = {0};
    for (ssize_t i = 0; i < length; i++)
        text_format(&text, "%02x", ((const unsigned char *)id)[i]);
    elf_end(elf);
    return text_string(&text);
}

void binaries_add_folder(struct binaries *binaries, const char *top)
{
    const struct walk files = walk_folder(top, NULL, WALK_VERSION_CONTROL);
    for (const struct walk_entry *it = files.items; it < files.items + files.count; it++) {
        if (!S_ISREG(it->status.st_mode) ||
            (!(it->status.st_mode & S_IXUSR) &&
             !string_matches(it->path, "*.so *.so.* *.debug *.dbg")))
            continue;
        const struct bytes file = bytes_map(it->path);
        strings_add(&binaries->paths, it->path);
        strings_add(&binaries->build_ids, build_id_of(file));
        bytes_unmap(file);
    }
}

static bool has_contents(struct bytes file, const char *name)
{
    Elf *const elf = elf_open_bytes(file);
    bool has = false;
    for (struct elf_section it = {0}; elf && !has && elf_section_next(elf, &it);)
        has = string_equal(it.name, name) && it.header.sh_type != SHT_NOBITS;
    elf_end(elf);
    return has;
}

/* perf pads a short id with zeros. */
static bool is_same_id(const char *own, const char *sampled)
{
    const char *const rest = *own ? string_after(sampled, own) : NULL;
    return rest && !rest[strspn(rest, "0")];
}

struct sampled_binary binaries_find(const struct binaries *binaries, const char *build_id,
                                    const char *path)
{
    struct strings candidates = {0};
    for (size_t i = 0; i < binaries->paths.count; i++)
        if (is_same_id(binaries->build_ids.items[i], build_id))
            strings_add(&candidates, binaries->paths.items[i]);
    strings_add(&candidates, path);
    const char *const by_id =
        string_format(".build-id/%.2s/%s", build_id, build_id + strnlen(build_id, 2));
    strings_add(&candidates,
                string_format("%s/.debug/%s/elf", getenv("HOME") ? getenv("HOME") : "", by_id));
    strings_add(&candidates, string_format("/usr/lib/debug/%s.debug", by_id));
    struct sampled_binary found = {0};
    for (size_t i = candidates.count; i-- > 0;) {
        const struct bytes file = bytes_map(candidates.items[i]);
        if (is_same_id(build_id_of(file), build_id)) {
            found.code = has_contents(file, ".text") ? candidates.items[i] : found.code;
            found.debug_information =
                has_contents(file, ".debug_info") ? candidates.items[i] : found.debug_information;
        }
        bytes_unmap(file);
    }
    return found;
}
