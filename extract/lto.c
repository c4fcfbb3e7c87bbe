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

bool lto_was_compiled_with(const char *path, const char *option)
{
    const int fd = file_open_regular(path);
    if (fd < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *const file = elf_begin(fd, ELF_C_READ, NULL);
    bool found = object_has(file, option);
    for (Elf_Cmd next = ELF_C_READ; !found && elf_kind(file) == ELF_K_AR && next != ELF_C_NULL;) {
        Elf *const member = elf_begin(fd, next, file);
        found = object_has(member, option);
        next = elf_next(member);
        elf_end(member);
    }
    elf_end(file);
    close(fd);
    return found;
}
