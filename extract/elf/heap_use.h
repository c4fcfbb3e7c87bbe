/* Finds what stands in the way of changing how a program gets its memory. It is told of each part
 * of the program in turn, and keeps the first reason that it finds. */
#ifndef MLCC_EXTRACT_ELF_HEAP_USE_H
#define MLCC_EXTRACT_ELF_HEAP_USE_H

#include "base/text.h"

/* A zeroed struct has found nothing. Each reason is for a person. */
struct heap_use {
    /* The program manages or inspects the heap itself, so the heap must stay exactly as it is. */
    const char *own_heap;
    /* It works with the C library's allocator in huge pages, but perhaps with no other. */
    const char *needs_libc_malloc;
    bool has_sanitizer;
    bool may_use_new; /* it has C++ code, or can load some */
};

/* `owner` is the name of the file that defines the global symbol, or only uses it. */
void heap_use_add_symbol(struct heap_use *use, const char *owner, const char *name, bool defined);
/* The program itself, or a shared library that it needs. */
void heap_use_add_file(struct heap_use *use, const char *path);

/* Whether the shared library is part of the C or C++ run-time system. */
bool library_is_runtime(const char *path);

/* Why the program may not have another allocator, or NULL. */
static inline const char *heap_use_against_allocator(const struct heap_use *use)
{
    return use->own_heap ? use->own_heap : use->needs_libc_malloc;
}

#endif
