#include "extract/elf/linkage.h"

#include "base/arena.h"

/* The sections that compilers choose by themselves. */
static const char usual_sections[] =
    ".text .text.* .data .data.* .rodata .rodata.* .bss .bss.* .tdata* .tbss* .[ls]data* .[ls]bss* "
    ".[ls]rodata* .eh_frame .sframe .gcc_except_table* .init_array* .fini_array* .tm_clone_table "
    ".note.gnu.property .ARM.ex* .toc .got2 .opd";

struct symbol_table {
    Elf *elf;
    Elf_Data *symbols, *extended_indices;
    size_t names;
};

struct table_entry {
    GElf_Sym symbol;
    const char *name;
    size_t section; /* its index, or SHN_UNDEF if it is in none */
    GElf_Shdr section_header;
};

static struct symbol_table open_symbols(Elf *elf)
{
    struct symbol_table table = {.elf = elf};
    struct elf_section section;
    if (elf_section_of_type(elf, SHT_SYMTAB_SHNDX, &section))
        table.extended_indices = elf_getdata(section.handle, NULL);
    if (elf_section_of_type(elf, SHT_SYMTAB, &section)) {
        table.symbols = elf_getdata(section.handle, NULL);
        table.names = section.header.sh_link;
    }
    return table;
}

static bool entry_at(const struct symbol_table *table, size_t index, struct table_entry *entry)
{
    Elf32_Word extended = 0;
    *entry = (struct table_entry){0};
    if (!gelf_getsymshndx(table->symbols, table->extended_indices, (int)index, &entry->symbol,
                          &extended))
        return false;
    const char *const name = elf_strptr(table->elf, table->names, entry->symbol.st_name);
    entry->name = name ? name : "";
    entry->section = entry->symbol.st_shndx < SHN_LORESERVE ? entry->symbol.st_shndx : extended;
    gelf_getshdr(elf_getscn(table->elf, entry->section), &entry->section_header);
    return true;
}

/* A sum, because tools that copy an object may put its parts in another order. */
static void add_to_digest(struct linkage *linkage, struct hash part)
{
    linkage->digest.low += part.low;
    linkage->digest.high += part.high;
}

static bool is_constant(Elf *elf, const GElf_Shdr *section)
{
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    const char *const name = elf_strptr(elf, names, section->sh_name);
    return name && string_matches(name, ".*rodata* .data.rel.ro*");
}

static void read_symbols(const struct symbol_table *table, struct linkage *linkage)
{
    struct table_entry it;
    for (size_t i = 1; entry_at(table, i, &it); i++) {
        if (!*it.name || GELF_ST_TYPE(it.symbol.st_info) == STT_FILE)
            continue;
        struct linkage_symbol *const symbol = ARENA_PUSH(linkage->symbols, linkage->count);
        *symbol = (struct linkage_symbol){.name = string_copy(it.name),
                                          .defined = it.symbol.st_shndx != SHN_UNDEF,
                                          .local = GELF_ST_BIND(it.symbol.st_info) == STB_LOCAL,
                                          .mergeable = it.symbol.st_shndx == SHN_COMMON ||
                                                       (it.section_header.sh_flags & SHF_GROUP),
                                          .constant = is_constant(table->elf, &it.section_header)};
        if (symbol->local)
            continue;
        struct hash part = {it.symbol.st_value, symbol->defined};
        hash_add_string(&part, it.name);
        hash_add_number(&part, (uint64_t)it.symbol.st_info << 8 | it.symbol.st_other);
        add_to_digest(linkage, part);
    }
}

static void read_section(Elf *elf, const struct elf_section *section, struct linkage *linkage)
{
    const GElf_Shdr *const header = &section->header;
    const bool loaded = header->sh_flags & SHF_ALLOC;
    if (!loaded && (header->sh_type != SHT_PROGBITS || (header->sh_flags & SHF_EXCLUDE) ||
                    string_matches(section->name, ".debug_* .zdebug_* .comment")))
        return;
    const Elf_Data *const data = elf_rawdata(section->handle, NULL);
    struct hash part = {header->sh_size, header->sh_flags};
    hash_add_string(&part, section->name);
    if (data && data->d_buf)
        hash_add_bytes(&part, data->d_buf, data->d_size);
    add_to_digest(linkage, part);

    const size_t pointers = header->sh_size / (gelf_getclass(elf) == ELFCLASS64 ? 8 : 4);
    if (string_matches(section->name, ".init_array* .preinit_array* .ctors*"))
        linkage->constructors += pointers;
    if (string_matches(section->name, ".fini_array* .dtors*"))
        linkage->destructors += pointers;
    if (loaded && !string_matches(section->name, usual_sections))
        linkage->named_section = string_copy(section->name);
}

static bool holds(const struct table_entry *function, uint64_t offset)
{
    return offset - function->symbol.st_value < function->symbol.st_size;
}

/* Whether the function uses std::ios_base::Init, and otherwise only the file's own zeroed data. */
static bool only_starts_iostream(const struct symbol_table *table,
                                 const struct table_entry *function)
{
    bool starts = false;
    for (struct elf_section it = {0}; elf_section_next(table->elf, &it);) {
        GElf_Rela relocation;
        for (int i = 0;
             it.header.sh_info == function->section && elf_relocation_at(&it, i, &relocation);
             i++) {
            struct table_entry target;
            if (!holds(function, relocation.r_offset) ||
                !entry_at(table, GELF_R_SYM(relocation.r_info), &target))
                continue;
            const bool is_init = string_after(target.name, "_ZNSt8ios_base4Init");
            const bool is_own_data = target.section_header.sh_type == SHT_NOBITS &&
                                     GELF_ST_BIND(target.symbol.st_info) == STB_LOCAL;
            if (!is_init && !is_own_data &&
                !string_matches(target.name, "__cxa_atexit __dso_handle"))
                return false;
            starts |= is_init;
        }
    }
    return starts;
}

/* A call to a static function in the same section leaves no relocation, so there must be none. */
static bool has_iostream_constructor(const struct symbol_table *table)
{
    struct table_entry function = {0};
    struct table_entry it;
    for (size_t i = 1; entry_at(table, i, &it); i++)
        if (string_after(it.name, "_GLOBAL__sub_I_"))
            function = it;
    for (size_t i = 1; function.name && entry_at(table, i, &it); i++)
        if (it.symbol.st_info == GELF_ST_INFO(STB_LOCAL, STT_FUNC) &&
            it.section == function.section && !holds(&function, it.symbol.st_value))
            return false;
    return function.name && only_starts_iostream(table, &function);
}

bool linkage_read(struct bytes object, struct linkage *linkage)
{
    *linkage = (struct linkage){0};
    Elf *const elf = elf_open_bytes(object);
    GElf_Ehdr header;
    const bool relocatable = elf && gelf_getehdr(elf, &header) && header.e_type == ET_REL;
    if (relocatable) {
        const struct symbol_table table = open_symbols(elf);
        read_symbols(&table, linkage);
        for (struct elf_section it = {0}; elf_section_next(elf, &it);)
            read_section(elf, &it, linkage);
        if (linkage->constructors > 0 && has_iostream_constructor(&table))
            linkage->constructors--;
    }
    elf_end(elf);
    return relocatable;
}
