#include "extract/elf/elf_file.h"

#include "base/files/file.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct bytes bytes_map(const char *path)
{
    const int fd = file_open_regular(path);
    if (fd < 0)
        return (struct bytes){0};
    const size_t length = (size_t)file_size(path);
    /* libelf asks for memory that it may write to. */
    char *const data = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    close(fd);
    return data == MAP_FAILED ? (struct bytes){0} : (struct bytes){data, length};
}

void bytes_unmap(struct bytes mapped)
{
    if (mapped.data)
        munmap(mapped.data, mapped.length);
}

bool bytes_start_with(struct bytes bytes, const char *prefix)
{
    return bytes.length >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

Elf *elf_open_bytes(struct bytes bytes)
{
    elf_version(EV_CURRENT);
    return bytes_start_with(bytes, ELFMAG) ? elf_memory(bytes.data, bytes.length) : NULL;
}

bool elf_section_next(Elf *elf, struct elf_section *section)
{
    size_t names;
    section->handle = elf_nextscn(elf, section->handle);
    if (!section->handle || !gelf_getshdr(section->handle, &section->header) ||
        elf_getshdrstrndx(elf, &names) != 0)
        return false;
    const char *const name = elf_strptr(elf, names, section->header.sh_name);
    section->name = name ? name : "";
    return true;
}

bool elf_section_of_type(Elf *elf, uint32_t type, struct elf_section *section)
{
    for (*section = (struct elf_section){0}; elf_section_next(elf, section);)
        if (section->header.sh_type == type)
            return true;
    return false;
}

struct bytes elf_section_bytes(struct bytes file, const char *prefix)
{
    Elf *const elf = elf_open_bytes(file);
    struct bytes found = {0};
    for (struct elf_section it = {0}; !found.data && elf_section_next(elf, &it);)
        if (string_after(it.name, prefix) && it.header.sh_offset <= file.length &&
            it.header.sh_size <= file.length - it.header.sh_offset)
            found = (struct bytes){file.data + it.header.sh_offset, it.header.sh_size};
    elf_end(elf);
    return found;
}

bool elf_relocation_at(const struct elf_section *section, int index, GElf_Rela *relocation)
{
    if (section->header.sh_type == SHT_RELA)
        return gelf_getrela(elf_getdata(section->handle, NULL), index, relocation) != NULL;
    GElf_Rel bare;
    if (section->header.sh_type != SHT_REL ||
        !gelf_getrel(elf_getdata(section->handle, NULL), index, &bare))
        return false;
    *relocation = (GElf_Rela){bare.r_offset, bare.r_info, 0};
    return true;
}
