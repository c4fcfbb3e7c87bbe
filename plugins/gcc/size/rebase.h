// Carries out -frebase-addresses, for x86-64. An offset in an address takes one byte if it is
// within 128, and four otherwise. Where several instructions in a row have long offsets that are
// close to each other, one of those addresses goes into a free register, and the rest become short.
#ifndef MLCC_PLUGINS_GCC_SIZE_REBASE_H
#define MLCC_PLUGINS_GCC_SIZE_REBASE_H

// Returns whether any instruction of the current function changed.
bool rebase_addresses();

#endif
