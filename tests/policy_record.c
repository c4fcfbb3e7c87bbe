/* policy_record COMPILER POLICY DEFAULT ROLE=LINKS...: prints a record of networks for speed, as
 * `mlcc-retrain evolve` would have made it. */
#include "base/arena.h"
#include "cache/record.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc < 5)
        return 2;
    struct record record = {.kind = RECORD_POLICY,
                            .id = argv[2],
                            .compiler = argv[1],
                            .mode = argv[2],
                            .method = argv[3],
                            .objective = "speed",
                            .candidates = "none",
                            .outcome = "ok"};
    for (int i = 4; i < argc; i++) {
        const struct strings parts = strings_split(argv[i], "=");
        if (parts.count != 2)
            return 2;
        *ARENA_PUSH(record.functions, record.count) = (struct function_record){
            .name = parts.items[0],
            .flags = string_format("--%s-network=%s", argv[2], parts.items[1])};
    }
    struct text text = {0};
    record_write(&record, &text);
    return fputs(text.data, stdout) == EOF;
}
