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

#endif
