#include "extract/elf/heap_use.h"
#include "base/files/path.h"
#include "extract/elf/dynamic.h"
#include "extract/elf/link_features.h"

static const char c_allocator[] = "malloc calloc realloc reallocarray free cfree memalign valloc "
                                  "pvalloc aligned_alloc posix_memalign malloc_usable_size";
/* Without the placement forms, which allocate nothing. */
static const char cxx_allocator[] = "_Zn[wa][jm] _Zn[wa][jm]RKSt9nothrow_t _Zn[wa][jm]St11align* "
                                    "_Zd[la]Pv _Zd[la]Pv[jm]* _Zd[la]PvRKSt9* _Zd[la]PvSt11align*";
static const char glibc_heap[] =
    "mallinfo mallinfo2 mallopt malloc_trim malloc_stats malloc_info malloc_[gs]et_state mcheck* "
    "mprobe mtrace sbrk brk __sbrk __curbrk __libc_*alloc __libc_free __libc_memalign "
    "__*alloc_hook";
static const char other_allocators[] =
    "mi_malloc mallctl mallocx malloc_conf je_malloc tc_malloc rpmalloc GC_malloc GC_init";
static const char sanitizers[] = "__[amtl]san_* __hwasan_* __ubsan_* __dfsan_* __sanitizer_*";

static void note(const char **reason, const char *owner, const char *verb, const char *name)
{
    if (!*reason)
        *reason = string_format("%s %s %s", path_base(owner), verb, name);
}

void heap_use_add_symbol(struct heap_use *use, const char *owner, const char *name, bool defined)
{
    const char *const wrapped = string_after(name, "__wrap_");
    if (defined && string_matches(name, c_allocator))
        note(&use->own_heap, owner, "defines", name);
    else if (wrapped &&
             (string_matches(wrapped, c_allocator) || string_matches(wrapped, cxx_allocator)))
        note(&use->own_heap, owner, "wraps", wrapped);
    else if (string_matches(name, glibc_heap))
        note(&use->own_heap, owner, "uses glibc's heap interface:", name);
    else if (string_matches(name, other_allocators))
        note(&use->own_heap, owner, "has another allocator:", name);
    else if (string_matches(name, sanitizers))
        note(&use->own_heap, owner, "has a sanitizer:", name);
    else if (defined && string_matches(name, cxx_allocator))
        note(&use->needs_libc_malloc, owner, "defines", "its own operator new or delete");
    use->has_sanitizer |= string_matches(name, sanitizers);
    use->may_use_new |= string_matches(name, "_Z* dlopen");
}

bool library_is_runtime(const char *path)
{
    return string_matches(path_base(path), "lib[cm].so* ld-*.so* libmvec.so* libpthread.so* "
                                           "libdl.so* librt.so* libgcc_s.so* libstdc++.so* "
                                           "libc++.so* libc++abi.so* libunwind.so*");
}

void heap_use_add_file(struct heap_use *use, const char *path)
{
    struct dynamic_interface interface;
    dynamic_read(path, &interface);
    for (size_t i = 0; i < interface.needed.count; i++)
        if (string_matches(interface.needed.items[i], "libmimalloc* libjemalloc* libtcmalloc*"))
            note(&use->own_heap, path, "has another allocator:", interface.needed.items[i]);
    for (const struct dynamic_symbol *it = interface.symbols;
         it < interface.symbols + interface.count; it++) {
        heap_use_add_symbol(use, path, it->name, it->exported);
        /* The system's libraries pass on the flags that the program gives them. */
        if (string_equal(it->name, "dlopen") && !path_is_system_library(path) &&
            link_may_bind_deeply(path))
            note(&use->needs_libc_malloc, path, "may call dlopen with", "RTLD_DEEPBIND");
    }
}
