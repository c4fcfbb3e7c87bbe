#include "extract/elf/object_contents.h"

const struct object_symbol *object_symbol_at(const struct object *object, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = object->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (object->symbols[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;
    const struct object_symbol *const symbol = &object->symbols[low - 1];
    return offset - symbol->offset < symbol->size ? symbol : NULL;
}
