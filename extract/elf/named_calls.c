#include "extract/elf/named_calls.h"
#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum { CALL = 0xe8, JUMP = 0xe9, INDIRECT = 0xff, BY_GOT_CALL = 0x15, BY_GOT_JUMP = 0x25 };
enum { PLT_ENTRY_BYTES = 16 };

/* A slot of the GOT, an entry of the PLT or a function. */
struct named_address {
    uint64_t address;
    const char *name;
    bool is_own;
};

struct address_table {
    struct named_address *items;
    size_t count;
};

static int compare_addresses(const void *left, const void *right)
{
    const uint64_t a = ((const struct named_address *)left)->address;
    const uint64_t b = ((const struct named_address *)right)->address;
    return (a > b) - (a < b);
}

static void sort_table(struct address_table *table)
{
    if (table->count > 0)
        qsort(table->items, table->count, sizeof *table->items, compare_addresses);
}

static const struct named_address *find(const struct address_table *table, uint64_t address)
{
    return table->count == 0
               ? NULL
               : bsearch(&(const struct named_address){.address = address}, table->items,
                         table->count, sizeof *table->items, compare_addresses);
}

/* Where the 32-bit displacement at this offset of a section leads. */
static uint64_t displaced(struct bytes code, uint64_t start, size_t offset)
{
    int32_t displacement;
    memcpy(&displacement, code.data + offset, sizeof displacement);
    return start + offset + sizeof displacement + (uint64_t)(int64_t)displacement;
}

static const char *name_of(Elf *elf, const struct elf_section *table, const GElf_Sym *symbol)
{
    const char *const name = elf_strptr(elf, table->header.sh_link, symbol->st_name);
    return string_copy(name ? name : "");
}

static struct address_table read_slots(Elf *elf, struct strings *addresses_taken)
{
    struct address_table slots = {0};
    struct elf_section table;
    if (!elf_section_of_type(elf, SHT_DYNSYM, &table))
        return slots;
    for (struct elf_section it = {0}; elf_section_next(elf, &it);) {
        GElf_Rela relocation;
        GElf_Sym symbol;
        for (int i = 0; it.header.sh_link == elf_ndxscn(table.handle) &&
                        elf_relocation_at(&it, i, &relocation);
             i++) {
            const int index = (int)GELF_R_SYM(relocation.r_info);
            if (index == 0 || !gelf_getsym(elf_getdata(table.handle, NULL), index, &symbol))
                continue;
            const char *const name = name_of(elf, &table, &symbol);
            *ARENA_PUSH(slots.items, slots.count) =
                (struct named_address){relocation.r_offset, name, symbol.st_shndx != SHN_UNDEF};
            if (GELF_R_TYPE(relocation.r_info) != R_X86_64_JUMP_SLOT)
                strings_add(addresses_taken, name);
        }
    }
    sort_table(&slots);
    return slots;
}

/* Linkers put different instructions before an entry's jump, so each address that is a multiple of
 * 8 stands for the first jump after it. */
static void add_plt_entries(struct bytes code, uint64_t start, const struct address_table *slots,
                            struct address_table *functions)
{
    for (size_t entry = 0; entry < code.length; entry += 8) {
        for (size_t at = entry; at < entry + PLT_ENTRY_BYTES && at + 6 <= code.length; at++) {
            const uint8_t *const bytes = (const uint8_t *)code.data + at;
            const struct named_address *const slot =
                bytes[0] == INDIRECT && bytes[1] == BY_GOT_JUMP
                    ? find(slots, displaced(code, start, at + 2))
                    : NULL;
            if (slot) {
                *ARENA_PUSH(functions->items, functions->count) =
                    (struct named_address){start + entry, slot->name, slot->is_own};
                break;
            }
        }
    }
}

static void add_static_functions(Elf *elf, struct address_table *functions)
{
    struct elf_section table;
    GElf_Sym symbol;
    if (!elf_section_of_type(elf, SHT_SYMTAB, &table))
        return;
    for (int i = 0; gelf_getsym(elf_getdata(table.handle, NULL), i, &symbol); i++) {
        const char *const name = name_of(elf, &table, &symbol);
        if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && !string_after(name, "__"))
            *ARENA_PUSH(functions->items, functions->count) =
                (struct named_address){symbol.st_value, name, false};
    }
}

/* The code is not disassembled: other bytes hardly ever look like a call of a known address. */
static void find_calls(struct named_calls *calls, uint64_t start, const struct address_table *slots,
                       const struct address_table *functions)
{
    const uint8_t *const bytes = (const uint8_t *)calls->code.data;
    for (size_t at = 0; at + 6 <= calls->code.length; at++) {
        const bool by_got =
            bytes[at] == INDIRECT && (bytes[at + 1] == BY_GOT_CALL || bytes[at + 1] == BY_GOT_JUMP);
        if (!by_got && bytes[at] != CALL && bytes[at] != JUMP)
            continue;
        const uint64_t target = displaced(calls->code, start, at + 1 + by_got);
        const struct named_address *const callee = find(by_got ? slots : functions, target);
        if (callee)
            *ARENA_PUSH(calls->items, calls->count) =
                (struct named_call){.at = at, .name = callee->name, .is_own = callee->is_own};
        else if (bytes[at] == CALL && target - start < calls->code.length)
            *ARENA_PUSH(calls->items, calls->count) =
                (struct named_call){.at = at, .target = (size_t)(target - start)};
    }
}

struct named_calls named_calls_read(struct bytes file)
{
    struct named_calls calls = {0};
    Elf *const elf = elf_open_bytes(file);
    GElf_Ehdr header;
    calls.is_x86_64 = elf && gelf_getehdr(elf, &header) && header.e_machine == EM_X86_64;
    const struct address_table slots = read_slots(elf, &calls.addresses_taken);
    struct address_table functions = {0};
    uint64_t start = 0;
    for (struct elf_section it = {0}; elf_section_next(elf, &it);) {
        if (it.header.sh_type == SHT_NOBITS) {
            calls.zeroed_bytes += it.header.sh_size;
        } else if (string_equal(it.name, ".text")) {
            calls.code = elf_bytes_of(file, &it);
            start = it.header.sh_addr;
        } else if (string_after(it.name, ".plt")) {
            add_plt_entries(elf_bytes_of(file, &it), it.header.sh_addr, &slots, &functions);
        }
    }
    if (slots.count == 0)
        add_static_functions(elf, &functions);
    sort_table(&functions);
    if (calls.is_x86_64)
        find_calls(&calls, start, &slots, &functions);
    elf_end(elf);
    return calls;
}
