#include "extract/elf/dynamic.h"

#include "base/arena.h"
#include "extract/elf/elf_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VERSION_HIDDEN = 0x8000 };

struct version {
    size_t index;
    const char *name, *library;
};

struct versions {
    struct version *items;
    size_t count;
};

static const char *string_at(Elf *elf, const struct elf_section *user, size_t offset)
{
    const char *const string = elf_strptr(elf, user->header.sh_link, offset);
    return string_copy(string ? string : "");
}

static void read_defined_versions(Elf *elf, struct versions *versions)
{
    struct elf_section section;
    if (!elf_section_of_type(elf, SHT_GNU_verdef, &section))
        return;
    Elf_Data *const data = elf_getdata(section.handle, NULL);
    GElf_Verdef version;
    GElf_Verdaux name;
    for (size_t i = 0, at = 0;
         i < section.header.sh_info && gelf_getverdef(data, (int)at, &version);
         i++, at += version.vd_next)
        if (!(version.vd_flags & VER_FLG_BASE) &&
            gelf_getverdaux(data, (int)(at + version.vd_aux), &name))
            *ARENA_PUSH(versions->items, versions->count) =
                (struct version){version.vd_ndx, string_at(elf, &section, name.vda_name), NULL};
}

static void read_needed_versions(Elf *elf, struct versions *versions)
{
    struct elf_section section;
    if (!elf_section_of_type(elf, SHT_GNU_verneed, &section))
        return;
    Elf_Data *const data = elf_getdata(section.handle, NULL);
    GElf_Verneed library;
    GElf_Vernaux version;
    for (size_t i = 0, at = 0;
         i < section.header.sh_info && gelf_getverneed(data, (int)at, &library);
         i++, at += library.vn_next)
        for (size_t j = 0, entry = at + library.vn_aux;
             j < library.vn_cnt && gelf_getvernaux(data, (int)entry, &version);
             j++, entry += version.vna_next)
            *ARENA_PUSH(versions->items, versions->count) =
                (struct version){version.vna_other, string_at(elf, &section, version.vna_name),
                                 string_at(elf, &section, library.vn_file)};
}

/* The symbols are still in the file's order. */
static void read_versions(Elf *elf, struct dynamic_interface *interface)
{
    struct elf_section section;
    if (!elf_section_of_type(elf, SHT_GNU_versym, &section))
        return;
    struct versions versions = {0};
    read_defined_versions(elf, &versions);
    read_needed_versions(elf, &versions);
    Elf_Data *const data = elf_getdata(section.handle, NULL);
    GElf_Versym number;
    for (size_t i = 0; i < interface->count && gelf_getversym(data, (int)i, &number); i++) {
        struct dynamic_symbol *const symbol = &interface->symbols[i];
        for (const struct version *it = versions.items; it < versions.items + versions.count;
             it++) {
            if (it->index != number % VERSION_HIDDEN)
                continue;
            const bool is_default = !it->library && number < VERSION_HIDDEN;
            symbol->version = string_format("%s%s", is_default ? "@@" : "@", it->name);
            symbol->library = it->library;
            symbol->exported &= !it->library;
        }
    }
}

/* A relocation that fills a symbol's own address copies it from a library. */
static void read_relocations(Elf *elf, const struct elf_section *table,
                             struct dynamic_interface *interface)
{
    Elf_Data *const symbols = elf_getdata(table->handle, NULL);
    for (struct elf_section it = {0}; elf_section_next(elf, &it);) {
        GElf_Rela relocation;
        for (int i = 0; it.header.sh_link == elf_ndxscn(table->handle) &&
                        elf_relocation_at(&it, i, &relocation);
             i++) {
            const size_t index = GELF_R_SYM(relocation.r_info);
            GElf_Sym target;
            if (index >= interface->count || !gelf_getsym(symbols, (int)index, &target))
                continue;
            struct dynamic_symbol *const symbol = &interface->symbols[index];
            symbol->exported &= target.st_value != relocation.r_offset;
            symbol->preemptible = symbol->exported;
            symbol->address_is_used |= !string_ends(it.name, ".plt");
        }
    }
}

static int compare_symbols(const void *left, const void *right)
{
    const struct dynamic_symbol *const a = left;
    const struct dynamic_symbol *const b = right;
    const int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->version, b->version);
}

static void read_symbols(Elf *elf, struct dynamic_interface *interface)
{
    struct elf_section table;
    if (!elf_section_of_type(elf, SHT_DYNSYM, &table))
        return;
    Elf_Data *const data = elf_getdata(table.handle, NULL);
    const size_t info_at = gelf_getclass(elf) == ELFCLASS64 ? offsetof(Elf64_Sym, st_info)
                                                            : offsetof(Elf32_Sym, st_info);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const bool exported =
            symbol.st_shndx != SHN_UNDEF && GELF_ST_BIND(symbol.st_info) != STB_LOCAL;
        const unsigned type = GELF_ST_TYPE(symbol.st_info);
        const uint64_t size = type == STT_OBJECT || type == STT_TLS ? symbol.st_size : 0;
        *ARENA_PUSH(interface->symbols, interface->count) = (struct dynamic_symbol){
            .name = string_at(elf, &table, symbol.st_name),
            .version = "",
            .exported = exported,
            .is_function = type == STT_FUNC,
            .is_weak = GELF_ST_BIND(symbol.st_info) == STB_WEAK,
            .info_offset = table.header.sh_offset + (size_t)i * table.header.sh_entsize + info_at,
            .kind =
                size << 16 | (uint64_t)symbol.st_info << 8 | GELF_ST_VISIBILITY(symbol.st_other)};
    }
    read_versions(elf, interface);
    read_relocations(elf, &table, interface);
    if (interface->count > 0)
        qsort(interface->symbols, interface->count, sizeof *interface->symbols, compare_symbols);
}

static void read_dynamic_section(Elf *elf, struct dynamic_interface *interface)
{
    struct elf_section section;
    if (!elf_section_of_type(elf, SHT_DYNAMIC, &section))
        return;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(elf_getdata(section.handle, NULL), i, &entry); i++) {
        if (entry.d_tag == DT_NEEDED)
            strings_add(&interface->needed, string_at(elf, &section, entry.d_un.d_val));
        if (entry.d_tag == DT_SONAME)
            interface->soname = string_at(elf, &section, entry.d_un.d_val);
        if (entry.d_tag == DT_TEXTREL)
            hash_add_number(&interface->protection, DT_TEXTREL);
    }
}

bool dynamic_read(const char *path, struct dynamic_interface *interface)
{
    *interface = (struct dynamic_interface){0};
    const struct bytes file = bytes_map(path);
    Elf *const elf = elf_open_bytes(file);
    if (!elf)
        return false;
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header))
        interface->machine = (unsigned)header.e_machine << 8 | header.e_ident[EI_CLASS];
    read_symbols(elf, interface);
    read_dynamic_section(elf, interface);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_GNU_STACK || segment.p_type == PT_GNU_RELRO)
            hash_add_number(&interface->protection,
                            (uint64_t)segment.p_type << 8 | segment.p_flags);
    const struct bytes properties = elf_section_bytes(file, ".note.gnu.property");
    if (properties.data)
        hash_add_bytes(&interface->protection, properties.data, properties.length);
    elf_end(elf);
    return true;
}

const struct dynamic_symbol *dynamic_find(const struct dynamic_interface *interface,
                                          const struct dynamic_symbol *like)
{
    return interface->count == 0
               ? NULL
               : bsearch(like, interface->symbols, interface->count, sizeof *like, compare_symbols);
}

bool dynamic_restore_exports(const char *path, struct dynamic_interface *interface,
                             const struct dynamic_interface *plain)
{
    const uint64_t binding = 0xf000, visibility = 0xff;
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool done = fd >= 0;
    for (struct dynamic_symbol *it = interface->symbols;
         done && it < interface->symbols + interface->count; it++) {
        const struct dynamic_symbol *const before = dynamic_find(plain, it);
        if (!it->exported || !before || !before->exported || before->kind == it->kind ||
            (before->kind | binding | visibility) != (it->kind | binding | visibility))
            continue;
        const uint8_t bytes[] = {(uint8_t)(before->kind >> 8), (uint8_t)before->kind};
        const size_t count = 1 + ((before->kind & visibility) != (it->kind & visibility));
        done = pwrite(fd, bytes, count, (off_t)it->info_offset) == (ssize_t)count;
        if (done && GELF_ST_BIND(bytes[0]) == STB_GNU_UNIQUE)
            done = pwrite(fd, &(const uint8_t){ELFOSABI_GNU}, 1, EI_OSABI) == 1;
        it->kind = before->kind;
        it->is_weak = before->is_weak;
    }
    return fd >= 0 && close(fd) == 0 && done;
}
