/* Prints each function of an object with the bytes of its jump tables. */
#include "extract/elf/object.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    struct object object;
    if (argc != 2 || !object_read_path(argv[1], false, &object))
        return 1;
    for (size_t i = 0; i < object.count; i++)
        printf("%s %ju\n", object.symbols[i].name, (uintmax_t)object.symbols[i].table_size);
    return 0;
}
