// Carries out -fexchange-registers, for x86-64. An xchg with rax or eax is a byte shorter than a
// mov, and can take its place where the source is not needed again.
#ifndef MLCC_PLUGINS_GCC_SIZE_EXCHANGE_H
#define MLCC_PLUGINS_GCC_SIZE_EXCHANGE_H

// Returns whether any instruction of the current function changed.
bool exchange_registers();

#endif
