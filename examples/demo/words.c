#include "demo.h"

#include <stdbool.h>

static bool is_letter(char character)
{
    return character >= 'a' && character <= 'z';
}

uint32_t words_hash(const char *text, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)text[i]) * 16777619U;
    return hash;
}

size_t words_count(const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        if (is_letter(text[i])) {
            count++;
            while (i < length && is_letter(text[i]))
                i++;
        }
    }
    return count;
}
