/* Finds a compiler's family, version and target by running it. Results live in the arena. */
#ifndef MLCC_BASE_COMPILER_IDENTITY_H
#define MLCC_BASE_COMPILER_IDENTITY_H

#include "base/compiler/compiler.h"
#include "base/compiler/family.h"
#include "base/process/child.h"

struct identity {
    const char *family;  /* "gcc", "clang" or "unknown" */
    const char *version; /* the rest are "" if it is unknown */
    const char *target;
    const char *backend; /* cc1 or clang itself, which an upgrade changes even behind a script */
};

/* Runs the compiler and fills in `identity`. Returns false if the compiler did not answer, which
 * leaves its family "unknown". */
bool identity_probe(const struct compiler *compiler, struct identity *identity);

/* "gcc-12.2.0-x86_64-linux-gnu": names the compiler in plans, records and plugin folders. */
char *identity_name(const struct identity *identity);

/* Sets `family` from the identity. Returns false for an unknown compiler. */
bool identity_family(const struct identity *identity, enum family *family);
/* The family of a known compiler, given its name as from identity_name(). */
enum family family_of_compiler(const char *name);

/* Runs the compiler with these space-separated options. Returns its trimmed stdout, or "" if it
 * fails. */
const char *compiler_ask(const struct compiler *compiler, const char *options);

/* The path of one of LLVM's programs for a Clang, whose `version` starts with its major number. */
const char *compiler_llvm_tool(const struct compiler *compiler, const char *version,
                               const char *name);

/* A run of the compiler for mlcc's own purposes, without arguments yet. Its output is captured, it
 * writes no dependency file, and no compiler cache answers in its place. */
struct child compiler_scratch_run(const struct compiler *compiler);

#endif
