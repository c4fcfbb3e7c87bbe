// Carries out -fchain-branches, for x86. A long jump becomes a short one to a nearby jump that goes
// on to the same label.
#ifndef MLCC_PLUGINS_GCC_SIZE_CHAIN_H
#define MLCC_PLUGINS_GCC_SIZE_CHAIN_H

// Returns whether any jump of the current function changed. No instruction may change afterwards.
bool chain_branches();

#endif
