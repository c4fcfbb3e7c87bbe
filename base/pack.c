#include "base/pack.h"

#include <string.h>

union float_bits {
    float value;
    uint32_t bits;
};

void pack_number(struct text *out, uint64_t number, size_t width)
{
    uint8_t bytes[sizeof number];
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)(number >> (8 * i));
    text_append(out, bytes, width);
}

void pack_float(struct text *out, float value)
{
    pack_number(out, (union float_bits){.value = value}.bits, sizeof value);
}

void pack_hash(struct text *out, struct hash hash)
{
    pack_number(out, hash.low, sizeof hash.low);
    pack_number(out, hash.high, sizeof hash.high);
}

void pack_string(struct text *out, const char *string)
{
    text_append(out, string, strlen(string) + 1);
}

const void *unpack_bytes(struct unpacker *in, size_t length)
{
    in->failed |= length > in->left;
    if (in->failed)
        return NULL;
    in->at += length;
    in->left -= length;
    return in->at - length;
}

const char *unpack_string(struct unpacker *in)
{
    const char *const string = unpack_bytes(in, (in->left ? strnlen(in->at, in->left) : 0) + 1);
    return string ? string : "";
}

uint64_t unpack_number(struct unpacker *in, size_t width)
{
    const uint8_t *const bytes = unpack_bytes(in, width);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < width; i++)
        number |= (uint64_t)bytes[i] << (8 * i);
    return number;
}

float unpack_float(struct unpacker *in)
{
    return (union float_bits){.bits = (uint32_t)unpack_number(in, sizeof(float))}.value;
}

struct hash unpack_hash(struct unpacker *in)
{
    const uint64_t low = unpack_number(in, sizeof low);
    return (struct hash){low, unpack_number(in, sizeof low)};
}

size_t unpack_count(struct unpacker *in, size_t least_size)
{
    const size_t count = (size_t)unpack_number(in, 4);
    in->failed |= count > in->left / least_size;
    return in->failed ? 0 : count;
}

float unpack_finite(struct unpacker *in)
{
    const float value = unpack_float(in);
    in->failed |= !(value >= -1e9F && value <= 1e9F);
    return in->failed ? 0 : value;
}

void pack_strings(struct text *out, const struct strings *list)
{
    pack_number(out, list->count, 4);
    for (size_t i = 0; i < list->count; i++)
        pack_string(out, list->items[i]);
}

struct strings unpack_strings(struct unpacker *in)
{
    struct strings list = {0};
    for (size_t left = unpack_count(in, 1); left > 0; left--)
        strings_add(&list, unpack_string(in));
    return list;
}
