#include "input.h"

#include <snappy-c.h>

int main(void)
{
    size_t length;
    char *const text = read_input(&length);
    const size_t room = snappy_max_compressed_length(length);
    char *const packed = malloc(room);
    size_t size = 0;
    for (int round = 0; round < 26; round++) {
        size = room;
        if (snappy_compress(text, length, packed, &size) != SNAPPY_OK ||
            snappy_validate_compressed_buffer(packed, size) != SNAPPY_OK ||
            snappy_uncompress(packed, size, text, &length) != SNAPPY_OK)
            return 1;
    }
    return fwrite(packed, 1, size, stdout) != size;
}
