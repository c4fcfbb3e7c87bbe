/* A stand-in terminal, so that a compiler whose output is held back still colours and wraps it. */
#ifndef MLCC_BASE_TERMINAL_H
#define MLCC_BASE_TERMINAL_H

#include "base/text.h"

/* If `model` is a terminal, opens another of its size that passes bytes through unchanged. */
bool terminal_open_like(int original, int *reader, int *writer);

/* Appends whatever can be read without waiting. */
void terminal_drain(int reader, struct text *out);

#endif
