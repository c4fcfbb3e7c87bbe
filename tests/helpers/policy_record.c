/* policy_record COMPILER POLICY DEFAULT ROLE=LINKS...: prints a record of networks for speed, as
 * `mlcc-retrain evolve` would have made it. */
#include "base/arena.h"
#include "cache/feedback/record.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc < 5)
        return 2;
    struct policy_record record = {.id = argv[2],
                                   .compiler = argv[1],
                                   .policy = argv[2],
                                   .default_use = argv[3],
                                   .objective = "speed",
                                   .programs = "none",
                                   .outcome = "ok"};
    for (int i = 4; i < argc; i++) {
        const struct strings parts = strings_split(argv[i], "=");
        struct choices choices;
        if (parts.count != 2 ||
            !choices_parse(SCOPE_FUNCTION,
                           string_format("--%s-network=%s", argv[2], parts.items[1]), &choices))
            return 2;
        *ARENA_PUSH(record.functions, record.count) =
            (struct function_record){.name = parts.items[0], .choices = choices_copy(&choices)};
    }
    struct text text = {0};
    record_write(&(const struct record){RECORD_POLICY, .policy = record}, &text);
    return fputs(text.data, stdout) == EOF;
}
