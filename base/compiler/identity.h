/* Which compiler a program really is, learnt by asking it. */
#ifndef MLCC_BASE_COMPILER_IDENTITY_H
#define MLCC_BASE_COMPILER_IDENTITY_H

#include "base/child.h"
#include "base/compiler/compiler.h"
#include "base/compiler/family.h"

struct identity {
    const char *family;  /* "gcc", "clang" or "unknown" */
    const char *version; /* the rest are "" if it is unknown */
    const char *target;
    const char *backend; /* cc1 or clang itself, which an upgrade changes even behind a script */
};

/* False if the compiler did not answer, which leaves it "unknown". */
bool identity_probe(const struct compiler *compiler, struct identity *identity);

/* "gcc-12.2.0-x86_64-linux-gnu": names the compiler in plans, records and plugin folders. */
char *identity_name(const struct identity *identity);

/* False for an unknown compiler. */
bool identity_family(const struct identity *identity, enum family *family);
/* That of a known compiler, from its name. */
enum family family_of_compiler(const char *name);

/* What the compiler prints for these options, or "" if it fails. */
const char *compiler_ask(const struct compiler *compiler, const char *options);

/* A run of the compiler for mlcc's own purposes, without arguments yet. Its output is captured, it
 * writes no dependency file, and no compiler cache answers in its place. */
struct child compiler_scratch_run(const struct compiler *compiler);

#endif
