/* operator new for a program with mimalloc. When memory runs out, mimalloc's own neither calls the
 * new handler nor throws, if it was compiled as C. These take the place of its own, and leave every
 * failure to the C++ library. The names are those of the Itanium ABI. */
#include <dlfcn.h>
#include <stddef.h>
#include <stdlib.h>

void *mi_malloc(size_t size);

typedef void *any_new(size_t size, size_t alignment_or_tag, size_t tag);

/* A C program has no C++ library until it loads C++ code. */
__attribute__((noinline, cold)) static any_new *original(const char *name)
{
    static const char *const libraries[] = {"libstdc++.so.6", "libc++.so.1"};
    any_new *function = NULL;
    for (size_t i = 0; !function && i < sizeof libraries / sizeof *libraries; i++) {
        void *const library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
        if (library)
            *(void **)&function = dlsym(library, name);
    }
    if (!function)
        abort();
    return function;
}

/* No form has more than three arguments, and all of those are passed in registers. */
#define OPERATOR(name, allocation)                                                                 \
    any_new name;                                                                                  \
    void *name(size_t size, size_t alignment_or_tag, size_t tag)                                   \
    {                                                                                              \
        void *const block = allocation;                                                            \
        return block ? block : original(#name)(size, alignment_or_tag, tag);                       \
    }

// NOLINTBEGIN(bugprone-reserved-identifier)
OPERATOR(_Znwm, mi_malloc(size))
OPERATOR(_Znam, mi_malloc(size))
OPERATOR(_ZnwmRKSt9nothrow_t, mi_malloc(size))
OPERATOR(_ZnamRKSt9nothrow_t, mi_malloc(size))
OPERATOR(_ZnwmSt11align_val_t, aligned_alloc(alignment_or_tag, size))
OPERATOR(_ZnamSt11align_val_t, aligned_alloc(alignment_or_tag, size))
OPERATOR(_ZnwmSt11align_val_tRKSt9nothrow_t, aligned_alloc(alignment_or_tag, size))
OPERATOR(_ZnamSt11align_val_tRKSt9nothrow_t, aligned_alloc(alignment_or_tag, size))
// NOLINTEND(bugprone-reserved-identifier)
