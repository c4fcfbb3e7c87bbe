/* Counts the kinds of instruction in x86 code. The only module that knows Capstone. */
#ifndef MLCC_EXTRACT_ELF_MACHINE_H
#define MLCC_EXTRACT_ELF_MACHINE_H

#include "base/hash.h"
#include "extract/schema.h"

struct machine;

/* Returns a disassembler, which the caller ends with machine_close(). NULL if Capstone was built
 * without x86. */
struct machine *machine_open(bool is_64_bit);
void machine_close(struct machine *machine);

/* Fills in the ELF features that one function's code shows. Returns a hash of its instructions
 * that leaves out the addresses of other functions and of data. */
struct hash machine_read(struct machine *machine, const uint8_t *code, size_t size,
                         struct features *features);

struct machine_instruction {
    uint64_t address;
    bool starts_block; /* it follows a jump or a return, or a jump in the code leads to it */
};

/* Lists the instructions of code that is at `address`, without its padding. One more item has the
 * address of the end. */
struct machine_instruction *machine_list(struct machine *machine, const uint8_t *code, size_t size,
                                         uint64_t address, size_t *count);

/* Whether a conditional branch in the code leads back to its first instruction or shortly before,
 * with no return on the way. */
bool machine_returns_to_start(struct machine *machine, const uint8_t *code, size_t size);

/* Whether the code is whole instructions, of which the first and no other sets the register of a
 * call's second argument, and to a constant. If so, `value` gets that. */
bool machine_sets_second_argument(struct machine *machine, const uint8_t *code, size_t size,
                                  uint64_t *value);

#endif
