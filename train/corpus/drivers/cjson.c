#include "cJSON.h"
#include "input.h"

int main(void)
{
    size_t length;
    const char *const text = read_input(&length);
    for (int round = 0; round < 10; round++) {
        cJSON *const tree = cJSON_Parse(text);
        cJSON *const copy = cJSON_Duplicate(tree, 1);
        if (!cJSON_Compare(tree, copy, 1))
            return 1;
        char *const printed = cJSON_Print(copy);
        cJSON_Minify(printed);
        if (round == 0)
            puts(printed);
        free(printed);
        cJSON_Delete(tree);
        cJSON_Delete(copy);
    }
    return 0;
}
