/* A compiler's command, an argument a line. */
#include "base/compiler/command.h"
#include "predict/plan/plan.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct text *input)
{
    struct strings arguments = {0};
    for (char *rest = input->data; rest;) {
        const char *const word = strsep(&rest, "\n");
        if (*word != '@')
            strings_add(&arguments, word);
    }
    struct command command;
    const enum reason reason = command_read(&arguments, input->length % 2, &command);
    REQUIRE(!reason_is_fallback(reason));
    for (size_t i = 0; i < command.sources.count; i++) {
        REQUIRE(strings_contain(&arguments, command.sources.items[i]));
        REQUIRE(command.links == !command_object(&command, command.sources.items[i]));
    }
    knobs_reserved_by(&command.options);
    plan_configuration(&command.options);

    /* mlcc's own runs take these options, and must neither write the user's files nor add inputs.
     */
    struct command again;
    command_read(&command.options, false, &again);
    REQUIRE(!again.output && again.links && again.sources.count + again.other_inputs == 0);
    REQUIRE(string_equal(again.level, command.level) && again.lto == command.lto);
}
