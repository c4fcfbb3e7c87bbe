#include "extract/elf/object.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "extract/elf/elf_file.h"
#include "extract/elf/jump_tables.h"
#include "extract/elf/machine.h"
#include "extract/names.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct reader {
    Elf *elf;
    GElf_Ehdr header;
    struct machine *machine; /* NULL unless disassembling */
    struct object *object;
    struct strings globals; /* in an object, by symbol index: the name, or "" if it is local */
};

static void add_function(const struct reader *reader, const GElf_Sym *symbol, size_t section_index,
                         const char *name, const char *file)
{
    Elf_Scn *const section = elf_getscn(reader->elf, section_index);
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header) || header.sh_type != SHT_PROGBITS)
        return;
    /* On 32-bit Arm, the lowest bit of the address only says that the code is Thumb. */
    const uint64_t thumb = reader->header.e_machine == EM_ARM ? symbol->st_value & 1 : 0;
    const uint64_t start = symbol->st_value - thumb - header.sh_addr;
    if (start > header.sh_size || symbol->st_size > header.sh_size - start)
        return;
    struct object_symbol *const function =
        ARENA_PUSH(reader->object->symbols, reader->object->count);
    function->name = string_copy(name);
    char *const origin = name_of_symbol(name);
    function->origin = origin ? string_copy(origin) : function->name;
    free(origin);
    function->file = file;
    function->offset = header.sh_offset + start;
    function->size = symbol->st_size;
    const Elf_Data *const data = reader->machine ? elf_rawdata(section, NULL) : NULL;
    if (data && data->d_buf && data->d_size >= header.sh_size) {
        function->code = machine_read(reader->machine, (const uint8_t *)data->d_buf + start,
                                      function->size, &function->features);
        function->features.of[ELF_COLD_SIZE] = strstr(name, ".cold") ? (uint32_t)function->size : 0;
    }
}

static void note_global(struct reader *reader, const GElf_Sym *symbol, const char *name)
{
    const bool global = name && GELF_ST_BIND(symbol->st_info) != STB_LOCAL;
    const char *const kept = global ? string_copy(name) : "";
    strings_add(&reader->globals, kept);
    if (global && symbol->st_shndx == SHN_UNDEF)
        strings_add(&reader->object->undefined, kept);
}

static void read_symbols(struct reader *reader)
{
    struct elf_section table;
    /* An object with more than 65,279 sections keeps their numbers in a second table. */
    Elf_Data *const indices = elf_section_of_type(reader->elf, SHT_SYMTAB_SHNDX, &table)
                                  ? elf_getdata(table.handle, NULL)
                                  : NULL;
    reader->object->stripped = !elf_section_of_type(reader->elf, SHT_SYMTAB, &table);
    if (reader->object->stripped && !elf_section_of_type(reader->elf, SHT_DYNSYM, &table))
        return;
    Elf_Data *const data = elf_getdata(table.handle, NULL);

    const char *file = NULL;
    GElf_Sym symbol;
    Elf32_Word extended = 0;
    for (int i = 0; data && gelf_getsymshndx(data, indices, i, &symbol, &extended); i++) {
        const char *const name = elf_strptr(reader->elf, table.header.sh_link, symbol.st_name);
        const unsigned type = GELF_ST_TYPE(symbol.st_info);
        if (reader->header.e_type == ET_REL)
            note_global(reader, &symbol, name);
        if (name && type == STT_FILE) {
            file = *name ? string_copy(name) : NULL;
            if (file)
                strings_add(&reader->object->files, path_base(file));
        } else if (name && type == STT_FUNC && symbol.st_size > 0) {
            add_function(reader, &symbol,
                         symbol.st_shndx == SHN_XINDEX ? extended : symbol.st_shndx, name,
                         GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? file : NULL);
        }
    }
}

static void add_relocation(const struct reader *reader, uint64_t offset, uint64_t info)
{
    const struct object_symbol *const found = object_symbol_at(reader->object, offset);
    if (!found)
        return;
    struct object_symbol *const function =
        &reader->object->symbols[found - reader->object->symbols];
    const size_t index = GELF_R_SYM(info);
    function->features.of[ELF_RELOCATIONS] += reader->machine != NULL;
    if (index < reader->globals.count && *reader->globals.items[index])
        strings_add(&function->references, reader->globals.items[index]);
}

static void read_relocations(const struct reader *reader)
{
    for (struct elf_section it = {0}; elf_section_next(reader->elf, &it);) {
        GElf_Shdr target;
        if (!gelf_getshdr(elf_getscn(reader->elf, it.header.sh_info), &target) ||
            !(target.sh_flags & SHF_EXECINSTR))
            continue;
        GElf_Rela relocation;
        for (int i = 0; elf_relocation_at(&it, i, &relocation); i++)
            add_relocation(reader, target.sh_offset + relocation.r_offset, relocation.r_info);
    }
}

static void read_text(const struct reader *reader, bool hashed)
{
    for (struct elf_section it = {0}; elf_section_next(reader->elf, &it);) {
        if (it.header.sh_flags & SHF_ALLOC && it.header.sh_type != SHT_NOBITS)
            reader->object->flash_size += it.header.sh_size;
        if (it.header.sh_type != SHT_PROGBITS)
            continue;
        reader->object->code_size += it.header.sh_flags & SHF_EXECINSTR ? it.header.sh_size : 0;
        if (!string_equal(it.name, ".text"))
            continue;
        const Elf_Data *const data = hashed ? elf_rawdata(it.handle, NULL) : NULL;
        if (data && data->d_buf)
            reader->object->text = hash_bytes(data->d_buf, data->d_size);
        reader->object->text_size = it.header.sh_size;
    }
}

static int compare_symbols(const void *left, const void *right)
{
    const struct object_symbol *const a = left;
    const struct object_symbol *const b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* With -fPIC, GCC gives some functions a second, local name such as f.localalias. */
static void sort_and_drop_aliases(struct object *object)
{
    if (object->count == 0)
        return;
    qsort(object->symbols, object->count, sizeof *object->symbols, compare_symbols);
    size_t kept = 1;
    for (size_t i = 1; i < object->count; i++) {
        const struct object_symbol *const last = &object->symbols[kept - 1];
        if (last->offset != object->symbols[i].offset ||
            !string_equal(last->origin, object->symbols[i].origin))
            object->symbols[kept++] = object->symbols[i];
    }
    object->count = kept;
}

bool object_read(int fd, bool disassemble, struct object *object)
{
    *object = (struct object){0};
    elf_version(EV_CURRENT);
    struct reader reader = {.elf = elf_begin(fd, ELF_C_READ, NULL), .object = object};
    if (!reader.elf || !gelf_getehdr(reader.elf, &reader.header)) {
        elf_end(reader.elf);
        return error_set("not an ELF file");
    }
    if (disassemble && (reader.header.e_machine == EM_X86_64 || reader.header.e_machine == EM_386))
        reader.machine = machine_open(reader.header.e_machine == EM_X86_64);
    read_symbols(&reader);
    read_text(&reader, disassemble);
    sort_and_drop_aliases(object);
    if (reader.header.e_type == ET_REL) {
        read_relocations(&reader);
        jump_tables_measure(reader.elf, object);
    }
    if (reader.machine)
        machine_close(reader.machine);
    elf_end(reader.elf);
    return true;
}

bool object_read_path(const char *path, bool disassemble, struct object *object)
{
    const int fd = file_open_regular(path);
    if (fd < 0)
        return false;
    const bool done = object_read(fd, disassemble, object);
    close(fd);
    return done || error_set("cannot read '%s': %s", path, error_last());
}

void object_add_features(struct features *total, const struct object_symbol *clone)
{
    if (!clone->features.known[GROUP_ELF])
        return;
    total->known[GROUP_ELF] = true;
    for (enum feature i = feature_groups[GROUP_ELF].first; i < feature_groups[GROUP_ELF].end; i++) {
        const uint32_t value = clone->features.of[i];
        if (i != ELF_SHORTEST_LOOP || total->of[i] == 0)
            total->of[i] += value;
        else if (value > 0 && value < total->of[i])
            total->of[i] = value;
    }
}
