#include "input.h"

#include <libconfig.h>

int main(void)
{
    size_t length;
    const char *const text = read_input(&length);
    for (int round = 0; round < 12; round++) {
        config_t settings;
        config_init(&settings);
        if (!config_read_string(&settings, text))
            return 1;
        if (round == 0)
            config_write(&settings, stdout);
        config_destroy(&settings);
    }
    return 0;
}
