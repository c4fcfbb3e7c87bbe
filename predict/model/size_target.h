/* What a size model is for. Which options save bytes depends on the compiler, and on the
 * instruction set. */
#ifndef MLCC_PREDICT_MODEL_SIZE_TARGET_H
#define MLCC_PREDICT_MODEL_SIZE_TARGET_H

#include "predict/options/choices.h"

/* The first two were measured on x86-64, and stand in for instruction sets that have no model. */
enum size_target { SIZE_GCC, SIZE_CLANG, SIZE_GCC_THUMB, SIZE_TARGET_COUNT };

/* For a compiler's name as from identity_name(). */
enum size_target size_target_of(const char *compiler);
/* Turns on the passes for size that the plugin itself has for this target. */
void size_target_add_own_passes(enum size_target target, struct choices *choices);

#endif
