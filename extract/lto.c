#include "extract/lto.h"

#include "base/file.h"

#include <gelf.h>
#include <string.h>
#include <unistd.h>

static bool object_has(Elf *elf, const char *option)
{
    size_t names;
    if (elf_kind(elf) != ELF_K_ELF || elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXCLUDE) ||
            !string_equal(elf_strptr(elf, names, header.sh_name), ".gnu.lto_.opts"))
            continue;
        const Elf_Data *const data = elf_rawdata(section, NULL);
        return data && data->d_buf && memmem(data->d_buf, data->d_size, option, strlen(option));
    }
    return false;
}

static enum lto_kind kind_of(Elf *elf, const char *option)
{
    static const char bitcode[] = "BC\xC0\xDE";
    size_t length = 0;
    const char *const bytes = elf_kind(elf) == ELF_K_NONE ? elf_rawfile(elf, &length) : NULL;
    if (bytes && length >= strlen(bitcode) && memcmp(bytes, bitcode, strlen(bitcode)) == 0)
        return LTO_LLVM;
    return object_has(elf, option) ? LTO_GCC : LTO_NONE;
}

enum lto_kind lto_kind_of(const char *path, const char *option)
{
    const int fd = file_open_regular(path);
    if (fd < 0)
        return LTO_NONE;
    elf_version(EV_CURRENT);
    Elf *const file = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    enum lto_kind found = kind_of(file, option);
    for (Elf_Cmd next = ELF_C_READ_MMAP;
         !found && elf_kind(file) == ELF_K_AR && next != ELF_C_NULL;) {
        Elf *const member = elf_begin(fd, next, file);
        found = kind_of(member, option);
        next = elf_next(member);
        elf_end(member);
    }
    elf_end(file);
    close(fd);
    return found;
}
