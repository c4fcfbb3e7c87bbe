#include "extract/elf/elf_file.h"

#include "base/files/file.h"

#include <fcntl.h>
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

struct bytes elf_bytes_of(struct bytes file, const struct elf_section *section)
{
    const GElf_Shdr *const header = &section->header;
    return header->sh_offset <= file.length && header->sh_size <= file.length - header->sh_offset
               ? (struct bytes){file.data + header->sh_offset, header->sh_size}
               : (struct bytes){0};
}

struct bytes elf_section_bytes(struct bytes file, const char *prefix)
{
    Elf *const elf = elf_open_bytes(file);
    struct bytes found = {0};
    for (struct elf_section it = {0}; !found.data && elf_section_next(elf, &it);)
        if (string_after(it.name, prefix))
            found = elf_bytes_of(file, &it);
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

static bool append_data(Elf_Scn *section, void *bytes, size_t length)
{
    Elf_Data *const data = elf_newdata(section);
    if (data)
        *data = (Elf_Data){.d_buf = bytes,
                           .d_type = ELF_T_BYTE,
                           .d_version = EV_CURRENT,
                           .d_size = length,
                           .d_align = 1};
    return data != NULL;
}

static bool add_section(Elf *elf, const char *name, const struct text *contents)
{
    size_t index;
    GElf_Shdr names_header;
    if (elf_getshdrstrndx(elf, &index) != 0)
        return false;
    Elf_Scn *const names = elf_getscn(elf, index);
    if (!gelf_getshdr(names, &names_header) || !elf_getdata(names, NULL) ||
        !append_data(names, string_copy(name), strlen(name) + 1))
        return false;
    Elf_Scn *const section = elf_newscn(elf);
    GElf_Shdr header = {.sh_name = (GElf_Word)names_header.sh_size,
                        .sh_type = SHT_PROGBITS,
                        .sh_flags = SHF_EXCLUDE,
                        .sh_addralign = 1};
    /* Every section may move, so all of them are read before any is written. */
    for (Elf_Scn *it = NULL; (it = elf_nextscn(elf, it)) && it != section;)
        elf_getdata(it, NULL);
    elf_flagelf(elf, ELF_C_SET, ELF_F_DIRTY | ELF_F_PERMISSIVE);
    return section && append_data(section, contents->data, contents->length) &&
           gelf_update_shdr(section, &header) && elf_update(elf, ELF_C_WRITE) >= 0;
}

bool elf_add_discarded_section(const char *path, const char *name, const struct text *contents)
{
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *const elf = elf_begin(fd, ELF_C_RDWR, NULL);
    const bool done = elf && add_section(elf, name, contents);
    elf_end(elf);
    return close(fd) == 0 && done;
}
