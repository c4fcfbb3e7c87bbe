#include "profile/samples/debug_places.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "extract/elf/elf_file.h"
#include "extract/elf/machine.h"
#include "predict/profile_format/profile_line.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* A block without a sample may still have run a little. */
static const double unseen_samples = 0.3;
/* A load that misses the cache gets many samples, so the mean is of this power of them. A short
 * block's mean is the least certain, and is lowered as if it had these many more instructions. */
static const double damping = 0.7, extra_instructions = 3;
/* The compiler may have inlined this many frames before it reads a profile. */
enum { MOST_FRAMES = 64, MOST_EARLY_FRAMES = 4 };

struct reader {
    struct bytes file;
    Elf *elf;
    struct machine *machine;
    const struct sample_offsets *addresses; /* sorted */
    uint64_t number;
    Dwarf_Die unit;
    struct line_samples *samples;
};

/* A function, or a copy that was inlined; and where in it the instruction is. */
struct frame {
    Dwarf_Die die;
    unsigned line, column;
};

static int ascending(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static size_t samples_below(const struct reader *reader, uint64_t address)
{
    size_t first = 0;
    for (size_t end = reader->addresses->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (reader->addresses->items[middle] < address)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static size_t samples_within(const struct reader *reader, uint64_t start, uint64_t end)
{
    return start < end ? samples_below(reader, end) - samples_below(reader, start) : 0;
}

/* The segment of code that has this offset in the file, or else this address. */
static bool find_segment(const struct reader *reader, uint64_t place, bool is_offset,
                         GElf_Phdr *segment)
{
    for (int i = 0; gelf_getphdr(reader->elf, i, segment); i++)
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            place - (is_offset ? segment->p_offset : segment->p_vaddr) < segment->p_filesz)
            return segment->p_offset + segment->p_filesz <= reader->file.length;
    return false;
}

static unsigned number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return (unsigned)number;
}

/* Moves `scope` to the block or the inlined call in it that has the address. */
static bool enter_scope(Dwarf_Die *scope, uint64_t address)
{
    Dwarf_Die child;
    for (int status = dwarf_child(scope, &child); status == 0;
         status = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    }
    return false;
}

/* The outermost frame comes first. Returns their number. */
static size_t find_frames(Dwarf_Die *function, uint64_t address, Dwarf_Line *row,
                          struct frame frames[MOST_FRAMES])
{
    size_t last = 0;
    frames[0].die = *function;
    for (Dwarf_Die scope = *function; last + 1 < MOST_FRAMES && enter_scope(&scope, address);) {
        if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
            continue;
        frames[last].line = number_of(&scope, DW_AT_call_line);
        frames[last].column = number_of(&scope, DW_AT_call_column);
        frames[++last].die = scope;
    }
    int line = 0;
    int column = 0;
    dwarf_lineno(row, &line);
    dwarf_linecol(row, &column);
    frames[last].line = (unsigned)line;
    frames[last].column = (unsigned)column;
    return last + 1;
}

/* dwarf_decl_file() takes the index 0 for no file, where DWARF 5 means the unit's own. */
static const char *file_of(Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    return dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &index) ==
                       0 &&
                   dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) &&
                   dwarf_getsrcfiles(&unit, &files, NULL) == 0
               ? dwarf_filesrc(files, index, NULL, NULL)
               : NULL;
}

/* Any frame may be a function of its own when the compiler reads the profile. */
static void add_frames(const struct reader *reader, struct frame *frames, size_t count,
                       struct place_frequency block)
{
    for (size_t first = 0; first < count; first++) {
        const char *const file = file_of(&frames[first].die);
        int line;
        if (!file || dwarf_decl_line(&frames[first].die, &line) != 0)
            continue;
        block.copy = reader->number << 48 | dwarf_dieoffset(&frames[first].die);
        block.place = source_place_of_function(file, (unsigned)line);
        for (size_t i = first; i < count && i < first + MOST_EARLY_FRAMES; i++) {
            block.place = source_place_within(block.place, frames[i].line, frames[i].column);
            *ARENA_PUSH(reader->samples->items, reader->samples->count) = block;
        }
    }
}

static double frequency_of(const struct reader *reader, const struct machine_instruction *first,
                           const struct machine_instruction *end)
{
    double sum = unseen_samples;
    for (const struct machine_instruction *it = first; it < end; it++)
        sum += pow((double)samples_within(reader, it->address, it[1].address), damping);
    return pow(sum / ((double)(end - first) + extra_instructions), 1 / damping);
}

/* The samples on a block's first instruction are the cost of the jump to it, which is highest where
 * that is seldom taken. */
static void add_block(struct reader *reader, Dwarf_Die *function,
                      const struct machine_instruction *first,
                      const struct machine_instruction *end)
{
    if (end - first < 2)
        return;
    const struct place_frequency block = {
        .frequency = frequency_of(reader, first + 1, end),
        .has_samples = samples_within(reader, first->address, end->address) > 0};
    const Dwarf_Line *previous = NULL;
    for (const struct machine_instruction *it = first; it < end; it++) {
        Dwarf_Line *const row = dwarf_getsrc_die(&reader->unit, it->address);
        struct frame frames[MOST_FRAMES];
        if (row && row != previous)
            add_frames(reader, frames, find_frames(function, it->address, row, frames), block);
        previous = row;
    }
}

static void add_range(struct reader *reader, Dwarf_Die *function, uint64_t start, uint64_t end)
{
    GElf_Phdr segment;
    if (start >= end || !find_segment(reader, start, false, &segment) ||
        end - segment.p_vaddr > segment.p_filesz)
        return;
    const uint8_t *const code =
        (const uint8_t *)reader->file.data + segment.p_offset + (start - segment.p_vaddr);
    size_t count;
    const struct machine_instruction *const all =
        machine_list(reader->machine, code, end - start, start, &count);
    for (size_t first = 0, next = 1; next <= count; next++) {
        if (next < count && !all[next].starts_block)
            continue;
        add_block(reader, function, all + first, all + next);
        first = next;
    }
}

static int add_function(Dwarf_Die *function, void *context)
{
    struct reader *const reader = context;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    size_t samples = 0;
    /* A function that the linker has dropped is left at address 0. */
    for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
        samples += start > 0 ? samples_within(reader, start, end) : 0;
    for (ptrdiff_t at = 0;
         samples > 0 && (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
        add_range(reader, function, start, end);
    reader->samples->samples += samples;
    return DWARF_CB_OK;
}

static bool add_units(struct reader *reader, const char *path)
{
    const int fd = file_open_regular(path);
    Dwarf *const dwarf = fd >= 0 ? dwarf_begin(fd, DWARF_C_READ) : NULL;
    uint8_t type;
    Dwarf_Die split;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &reader->unit, &split) == 0;)
        dwarf_getfuncs(type == DW_UT_skeleton && split.cu ? &split : &reader->unit, add_function,
                       reader, 0);
    if (!dwarf)
        error_set("cannot read the debug information of '%s': %s", path, dwarf_errmsg(-1));
    dwarf_end(dwarf);
    if (fd >= 0)
        close(fd);
    return dwarf != NULL;
}

bool debug_places_add(const struct sampled_binary *binary, struct sample_offsets *offsets,
                      uint64_t number, struct line_samples *samples)
{
    struct reader reader = {.file = bytes_map(binary->code),
                            .addresses = offsets,
                            .number = number,
                            .samples = samples};
    reader.elf = elf_open_bytes(reader.file);
    GElf_Ehdr header;
    if (gelf_getehdr(reader.elf, &header) &&
        (header.e_machine == EM_X86_64 || header.e_machine == EM_386))
        reader.machine = machine_open(header.e_machine == EM_X86_64);
    bool done = reader.machine || error_set("'%s' is not for x86, which is the only code whose "
                                            "samples mlcc reads; use 'mlcc profile --instrument'",
                                            binary->code);
    if (done) {
        GElf_Phdr segment;
        for (uint64_t *it = offsets->items; it < offsets->items + offsets->count; it++)
            *it = find_segment(&reader, *it, true, &segment)
                      ? *it - segment.p_offset + segment.p_vaddr
                      : 0;
        qsort(offsets->items, offsets->count, sizeof *offsets->items, ascending);
        done = add_units(&reader, binary->debug_information);
        machine_close(reader.machine);
    }
    elf_end(reader.elf);
    bytes_unmap(reader.file);
    return done;
}
