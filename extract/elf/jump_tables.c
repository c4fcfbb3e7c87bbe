/* An entry of a table is a relocation in a constant section that points into the middle of a
 * function. In position-independent code, its addend also has the entry's distance from the start
 * of its table, and can then point past the function. So an entry counts for the same function as
 * the one before it if, without that distance, it points into that function. */
#include "extract/elf/jump_tables.h"

struct run {
    struct object_symbol *function;
    uint64_t start,
        next; /* offsets in the constant section: of its first entry, and after its last */
};

/* Where in the file a relocation points, if that is into code and by the section's own symbol. */
static bool find_target(Elf *elf, Elf_Data *symbols, const GElf_Rela *relocation, uint64_t *offset)
{
    GElf_Sym symbol;
    GElf_Shdr section;
    if (!gelf_getsym(symbols, (int)GELF_R_SYM(relocation->r_info), &symbol) ||
        GELF_ST_TYPE(symbol.st_info) != STT_SECTION ||
        !gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &section) ||
        !(section.sh_flags & SHF_EXECINSTR))
        return false;
    *offset = section.sh_offset + (uint64_t)relocation->r_addend;
    return true;
}

static void add_entry(struct object *object, struct run *run, const GElf_Rela *relocation,
                      uint64_t target)
{
    const bool relative = GELF_R_TYPE(relocation->r_info) == R_X86_64_PC32;
    const uint64_t bytes = relative ? 4 : 8;
    const struct object_symbol *function = object_symbol_at(object, target);
    const bool continues =
        run->function && relative && relocation->r_offset == run->next &&
        object_symbol_at(object, target - (run->next - run->start)) == run->function;
    if (!continues)
        *run = (struct run){function && target != function->offset
                                ? &object->symbols[function - object->symbols]
                                : NULL,
                            relocation->r_offset, 0};
    run->next = relocation->r_offset + bytes;
    if (run->function)
        run->function->table_size += bytes;
}

void jump_tables_measure(Elf *elf, struct object *object)
{
    struct elf_section table;
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header) || header.e_machine != EM_X86_64 ||
        !elf_section_of_type(elf, SHT_SYMTAB, &table))
        return;
    Elf_Data *const symbols = elf_getdata(table.handle, NULL);
    for (struct elf_section it = {0}; elf_section_next(elf, &it);) {
        struct run run = {0};
        GElf_Rela relocation;
        uint64_t target;
        for (int i = 0;
             string_after(it.name, ".rela.rodata") && elf_relocation_at(&it, i, &relocation); i++)
            if (find_target(elf, symbols, &relocation, &target))
                add_entry(object, &run, &relocation, target);
    }
}
