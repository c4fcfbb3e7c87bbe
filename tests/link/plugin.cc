// A library for dlopen() that allocates.
#include <cstdint>
#include <cstdlib>
#include <new>

extern "C" char *make_text()
{
    for (std::size_t size = 16; size <= 8192; size *= 2) {
        void *volatile block = aligned_alloc(size, size);
        if (reinterpret_cast<std::uintptr_t>(block) % size != 0)
            abort();
        free(block);
    }
    return new char[100]();
}

extern "C" int catches_lack_of_memory()
{
    volatile std::size_t too_much = std::size_t{1} << 60;
    try {
        operator delete(operator new(too_much));
        return 0;
    } catch (const std::bad_alloc &) {
        return 1;
    }
}
