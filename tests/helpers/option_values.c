/* Prints the short spelling of those of the compiler options on stdin, one a line, that mlcc would
 * optimise a call with and takes to have no separate value. tests/wrapper/everyday.t asks the
 * compiler whether that is so. */
#include "base/compiler/driver_options.h"
#include "base/compiler/long_options.h"
#include "base/files/file.h"

#include <stdio.h>
#include <unistd.h>

int main(void)
{
    struct text input = {0};
    if (!file_read_descriptor(STDIN_FILENO, &input))
        return 1;
    const struct strings options = strings_split(text_string(&input), "\n");
    for (size_t i = 0; i < options.count; i++) {
        const char *pair[] = {options.items[i], "next"};
        const struct strings words =
            long_options_shorten(&(const struct strings){pair, 2}, &(const char *){NULL});
        const struct driver_option_rule *const rule = driver_option_find(words.items[0]);
        if (words.count == 2 && rule->role != ROLE_PASS_THROUGH &&
            !driver_option_takes_next(rule, words.items[0]))
            puts(words.items[0]);
    }
    return 0;
}
