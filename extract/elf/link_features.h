/* Reads the features of a linked program or shared library from its machine code. That works alike
 * for stripped files and after link-time optimisation. Only x86-64 code is read; other files have
 * only their sizes. */
#ifndef MLCC_EXTRACT_ELF_LINK_FEATURES_H
#define MLCC_EXTRACT_ELF_LINK_FEATURES_H

#include "extract/link_schema.h"

#include <stdbool.h>

/* Adds the features of the file at `path` to `features`. */
void link_features_add(const char *path, struct link_features *features);

/* For a file that imports dlopen(): false only if every call is seen to have constant flags without
 * RTLD_DEEPBIND. A library that is loaded with that flag uses the C library's own malloc. */
bool link_may_bind_deeply(const char *path);

#endif
