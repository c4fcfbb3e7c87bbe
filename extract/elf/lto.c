#include "extract/elf/lto.h"

#include "base/pack.h"

/* Give the section another name if its layout changes. */
static const char section_name[] = ".mlcc.lto";

bool lto_embed(const char *path, const struct embedded_ir *ir)
{
    struct text contents = {0};
    pack_string(&contents, ir->compiler);
    pack_string(&contents, ir->unit);
    pack_number(&contents, ir->interposable, 1);
    pack_hash(&contents, ir->digest);
    pack_number(&contents, ir->contents.length, 8);
    text_append(&contents, ir->contents.data, ir->contents.length);
    return elf_add_discarded_section(path, section_name, &contents);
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
