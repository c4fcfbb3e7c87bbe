/* A pseudo-terminal, so that a compiler whose output is being captured still colours and wraps
 * it. */
#ifndef MLCC_BASE_PROCESS_TERMINAL_H
#define MLCC_BASE_PROCESS_TERMINAL_H

#include "base/text.h"

/* If the descriptor `original` is a terminal, opens a pseudo-terminal of the same size that passes
 * bytes through unchanged, and returns true. The caller closes both of its ends. */
bool terminal_open_like(int original, int *reader, int *writer);

/* Appends whatever can be read without waiting. */
void terminal_drain(int reader, struct text *out);

#endif
