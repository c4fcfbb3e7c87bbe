#include "input.h"

#include <jansson.h>

int main(void)
{
    size_t length;
    const char *const text = read_input(&length);
    json_object_seed(1);
    for (int round = 0; round < 6; round++) {
        json_t *const tree = json_loadb(text, length, 0, NULL);
        json_t *const copy = json_deep_copy(tree);
        if (!json_equal(tree, copy))
            return 1;
        char *const printed = json_dumps(copy, JSON_INDENT(2) | JSON_SORT_KEYS);
        if (round == 0)
            puts(printed);
        free(printed);
        json_decref(tree);
        json_decref(copy);
    }
    return 0;
}
