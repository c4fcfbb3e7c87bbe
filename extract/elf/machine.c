#include "extract/elf/machine.h"

#include "base/arena.h"
#include "base/text.h"

#include <capstone.h>
#include <string.h>

#define UNCOUNTED FEATURE_COUNT

/* The first row whose prefix starts the mnemonic applies. */
static const struct {
    const char *prefix;
    enum feature kind;
} kinds[] = {
    {"mov", ELF_MOVES},
    {"lea", ELF_ARITHMETIC},
    {"add", ELF_ARITHMETIC},
    {"sub", ELF_ARITHMETIC},
    {"cmp", ELF_COMPARISONS},
    {"test", ELF_COMPARISONS},
    {"jmp", ELF_JUMPS},
    {"notrack", ELF_JUMPS},
    {"j", ELF_BRANCHES},
    {"call", ELF_CALLS},
    {"push", ELF_STACK_ACCESSES},
    {"popcnt", ELF_LOGIC},
    {"pop", ELF_STACK_ACCESSES},
    {"nop", ELF_PADDING},
    {"and", ELF_LOGIC},
    {"or", ELF_LOGIC},
    {"xor", ELF_LOGIC},
    {"not", ELF_LOGIC},
    {"sh", ELF_SHIFTS},
    {"sa", ELF_SHIFTS},
    {"ro", ELF_SHIFTS},
    {"imul", ELF_MULTIPLICATIONS},
    {"mul", ELF_MULTIPLICATIONS},
    {"idiv", ELF_DIVISIONS},
    {"div", ELF_DIVISIONS},
    {"cmov", ELF_CONDITIONAL_MOVES},
    {"set", ELF_CONDITIONAL_MOVES},
    {"inc", ELF_ARITHMETIC},
    {"dec", ELF_ARITHMETIC},
    {"neg", ELF_ARITHMETIC},
    {"adc", ELF_ARITHMETIC},
    {"sbb", ELF_ARITHMETIC},
    {"f", ELF_SCALAR_FLOAT},
};

struct machine {
    csh handle;
    cs_insn *instruction;
};

/* One function's worth of state. */
struct reading {
    uint32_t *count;
    size_t size;
    uint32_t *ordinal_at; /* by byte offset: how many instructions came before */
    uint32_t *loop_end;   /* by ordinal: one past the last instruction that jumps back to it */
    struct text hashed_bytes;
};

struct machine *machine_open(bool is_64_bit)
{
    struct machine *const machine = arena_alloc(1, sizeof *machine);
    if (cs_open(CS_ARCH_X86, is_64_bit ? CS_MODE_64 : CS_MODE_32, &machine->handle) != CS_ERR_OK)
        return NULL;
    cs_option(machine->handle, CS_OPT_DETAIL, CS_OPT_ON);
    machine->instruction = cs_malloc(machine->handle);
    return machine;
}

void machine_close(struct machine *machine)
{
    cs_free(machine->instruction, 1);
    cs_close(&machine->handle);
}

static enum feature kind_of(const cs_insn *instruction)
{
    const char *const mnemonic = instruction->mnemonic;
    if (strstr(instruction->op_str, "mm")) /* xmm, ymm or zmm */
        return string_ends(mnemonic, "ss") || string_ends(mnemonic, "sd") || strstr(mnemonic, "2si")
                   ? ELF_SCALAR_FLOAT
                   : ELF_VECTOR;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].prefix[0] == mnemonic[0] && string_after(mnemonic, kinds[i].prefix))
            return kinds[i].kind;
    return UNCOUNTED;
}

static bool is_stack_pointer(x86_reg reg)
{
    return reg == X86_REG_RSP || reg == X86_REG_ESP;
}

/* Returns whether the instruction holds the address of something outside the function. */
static bool read_operands(struct reading *reading, const cs_insn *instruction, enum feature kind)
{
    const cs_x86 *const x86 = &instruction->detail->x86;
    uint32_t *const count = reading->count;
    bool refers_outside = false;
    for (uint8_t i = 0; i < x86->op_count; i++) {
        if (x86->operands[i].type != X86_OP_MEM)
            continue;
        refers_outside |= x86->operands[i].mem.base == X86_REG_RIP;
        if (instruction->id == X86_INS_LEA || kind == ELF_PADDING)
            continue;
        const bool written = i == 0 && x86->op_count > 1 && kind != ELF_COMPARISONS;
        count[written ? ELF_STORES : ELF_LOADS]++;
        count[ELF_STACK_ACCESSES] += is_stack_pointer(x86->operands[i].mem.base);
    }
    if (instruction->id == X86_INS_SUB && x86->operands[0].type == X86_OP_REG &&
        is_stack_pointer(x86->operands[0].reg) && x86->operands[1].type == X86_OP_IMM &&
        x86->operands[1].imm > count[ELF_FRAME_SIZE])
        count[ELF_FRAME_SIZE] = (uint32_t)x86->operands[1].imm;
    return refers_outside;
}

/* Counts a call, jump or branch. Returns whether its target is a fixed address outside the
 * function. */
static bool read_transfer(struct reading *reading, const cs_insn *instruction, enum feature kind)
{
    const cs_x86_op *const operand = &instruction->detail->x86.operands[0];
    uint32_t *const count = reading->count;
    if (operand->type != X86_OP_IMM) {
        count[ELF_INDIRECT_JUMPS]++;
        return false;
    }
    const uint64_t target = (uint64_t)operand->imm;
    if (kind == ELF_BRANCHES && target <= instruction->address) {
        const uint32_t head = reading->ordinal_at[target];
        const uint32_t length = count[ELF_INSTRUCTIONS] - head;
        count[ELF_BACKWARD_BRANCHES]++;
        reading->loop_end[head] = count[ELF_INSTRUCTIONS];
        if (count[ELF_SHORTEST_LOOP] == 0 || length < count[ELF_SHORTEST_LOOP])
            count[ELF_SHORTEST_LOOP] = length;
    }
    return target >= reading->size;
}

static void read_instruction(struct reading *reading, const cs_insn *instruction)
{
    const enum feature kind = kind_of(instruction);
    reading->ordinal_at[instruction->address] = reading->count[ELF_INSTRUCTIONS]++;
    if (kind != UNCOUNTED)
        reading->count[kind]++;
    bool refers_outside = read_operands(reading, instruction, kind);
    if (kind == ELF_CALLS || kind == ELF_JUMPS || kind == ELF_BRANCHES)
        refers_outside |= read_transfer(reading, instruction, kind);
    if (refers_outside)
        text_add(&reading->hashed_bytes, instruction->mnemonic);
    else
        text_append(&reading->hashed_bytes, instruction->bytes, instruction->size);
}

struct hash machine_read(struct machine *machine, const uint8_t *code, size_t size,
                         struct features *features)
{
    const uint64_t mark = arena_mark();
    struct reading reading = {
        .count = features->of,
        .size = size,
        .ordinal_at = arena_alloc(size, sizeof(uint32_t)),
        .loop_end = arena_alloc(size, sizeof(uint32_t)),
    };
    features->known[GROUP_ELF] = true;
    features->of[ELF_SIZE] = (uint32_t)size;
    for (uint64_t address = 0; size > 0;) {
        if (cs_disasm_iter(machine->handle, &code, &size, &address, machine->instruction)) {
            read_instruction(&reading, machine->instruction);
        } else {
            text_append(&reading.hashed_bytes, code++, 1); /* unknown to Capstone; skip a byte */
            address++;
            size--;
        }
    }
    for (uint32_t i = 0, until = 0; i < features->of[ELF_INSTRUCTIONS]; i++) {
        if (reading.loop_end[i] > until)
            until = reading.loop_end[i];
        features->of[ELF_LOOP_INSTRUCTIONS] += i < until;
    }
    const struct hash hash = hash_bytes(reading.hashed_bytes.data, reading.hashed_bytes.length);
    arena_release(mark);
    return hash;
}

struct machine_instruction *machine_list(struct machine *machine, const uint8_t *code, size_t size,
                                         uint64_t address, size_t *count)
{
    const cs_insn *const instruction = machine->instruction;
    const uint64_t start = address;
    const size_t bytes = size;
    bool *const is_target = arena_alloc(bytes + 1, sizeof *is_target);
    struct machine_instruction *all = NULL;
    size_t listed = 0;
    for (bool follows_jump = true;
         cs_disasm_iter(machine->handle, &code, &size, &address, machine->instruction);) {
        const enum feature kind = kind_of(instruction);
        const cs_x86_op *const target = &instruction->detail->x86.operands[0];
        if (kind == ELF_PADDING)
            continue;
        *ARENA_PUSH(all, listed) = (struct machine_instruction){instruction->address, follows_jump};
        follows_jump = kind == ELF_JUMPS || kind == ELF_BRANCHES || instruction->id == X86_INS_RET;
        if (follows_jump && target->type == X86_OP_IMM && (uint64_t)target->imm - start < bytes)
            is_target[(uint64_t)target->imm - start] = true;
    }
    for (size_t i = 0; i < listed; i++)
        all[i].starts_block |= is_target[all[i].address - start];
    *count = listed;
    ARENA_PUSH(all, listed)->address = address;
    return all;
}

bool machine_returns_to_start(struct machine *machine, const uint8_t *code, size_t size)
{
    const uint64_t start = 1024; /* also the farthest that a loop's head may lie before it */
    const cs_insn *const instruction = machine->instruction;
    for (uint64_t address = start;
         cs_disasm_iter(machine->handle, &code, &size, &address, machine->instruction) &&
         instruction->id != X86_INS_RET;) {
        const cs_x86_op *const target = &instruction->detail->x86.operands[0];
        if (kind_of(instruction) == ELF_BRANCHES && target->type == X86_OP_IMM &&
            (uint64_t)target->imm <= start)
            return true;
    }
    return false;
}

static bool writes_second_argument(const cs_insn *instruction)
{
    const cs_x86 *const x86 = &instruction->detail->x86;
    return kind_of(instruction) == ELF_CALLS ||
           (x86->op_count > 0 && x86->operands[0].type == X86_OP_REG &&
            (x86->operands[0].reg == X86_REG_RSI || x86->operands[0].reg == X86_REG_ESI ||
             x86->operands[0].reg == X86_REG_SI || x86->operands[0].reg == X86_REG_SIL));
}

bool machine_sets_second_argument(struct machine *machine, const uint8_t *code, size_t size,
                                  uint64_t *value)
{
    cs_insn *const instruction = machine->instruction;
    uint64_t address = 0;
    if (!cs_disasm_iter(machine->handle, &code, &size, &address, instruction) ||
        instruction->id != X86_INS_MOV || !writes_second_argument(instruction) ||
        instruction->detail->x86.operands[1].type != X86_OP_IMM)
        return false;
    *value = (uint64_t)instruction->detail->x86.operands[1].imm;
    while (cs_disasm_iter(machine->handle, &code, &size, &address, instruction))
        if (writes_second_argument(instruction))
            return false;
    return size == 0;
}
