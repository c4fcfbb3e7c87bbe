#include "extract/elf/lto.h"

#include "base/pack.h"

#include <fcntl.h>
#include <unistd.h>

/* Give the section another name if its layout changes. */
static char section_name[] = ".mlcc.lto";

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

static bool add_section(Elf *elf, const struct text *contents)
{
    size_t index;
    GElf_Shdr names_header;
    if (elf_getshdrstrndx(elf, &index) != 0)
        return false;
    Elf_Scn *const names = elf_getscn(elf, index);
    if (!gelf_getshdr(names, &names_header) || !elf_getdata(names, NULL) ||
        !append_data(names, section_name, sizeof section_name))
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

bool lto_embed(const char *path, const struct embedded_ir *ir)
{
    struct text contents = {0};
    pack_string(&contents, ir->compiler);
    pack_string(&contents, ir->unit);
    pack_number(&contents, ir->interposable, 1);
    pack_hash(&contents, ir->digest);
    pack_number(&contents, ir->contents.length, 8);
    text_append(&contents, ir->contents.data, ir->contents.length);

    const int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *const elf = elf_begin(fd, ELF_C_RDWR, NULL);
    const bool done = elf && add_section(elf, &contents);
    elf_end(elf);
    return close(fd) == 0 && done;
}

bool lto_find_embedded(struct bytes object, struct embedded_ir *ir)
{
    const struct bytes section = elf_section_bytes(object, section_name);
    if (!section.data)
        return false;
    struct unpacker in = {section.data, section.length, false};
    ir->compiler = unpack_string(&in);
    ir->unit = unpack_string(&in);
    ir->interposable = unpack_number(&in, 1);
    ir->digest = unpack_hash(&in);
    ir->contents.length = (size_t)unpack_number(&in, 8);
    ir->contents.data = (char *)unpack_bytes(&in, ir->contents.length);
    return !in.failed;
}

bool lto_is_llvm_object(struct bytes object)
{
    return bytes_start_with(object, "BC\xC0\xDE");
}

bool lto_is_gcc_object(struct bytes object)
{
    return elf_section_bytes(object, ".gnu.lto_").data != NULL;
}

bool lto_has_top_level_asm(struct bytes object)
{
    return elf_section_bytes(object, ".gnu.lto_.asm").data != NULL;
}
