#include "base/compiler/fast_math.h"

/* The options that let the compiler change a value, and those that take that back. -fno-math-errno
 * and -fno-trapping-math change none, and GCC has -ffp-contract=fast by default. */
static const struct {
    const char *on, *off;
} fast_math_options[] = {
    {"-ffast-math -ffp-model=fast -ffp-model=aggressive", "-ffp-model=precise -ffp-model=strict"},
    {"-funsafe-math-optimizations", "-fno-unsafe-math-optimizations"},
    {"-fassociative-math", "-fno-associative-math -fno-unsafe-math-optimizations"},
    {"-freciprocal-math", "-fno-reciprocal-math -fno-unsafe-math-optimizations"},
    {"-fno-signed-zeros", "-fsigned-zeros -fno-unsafe-math-optimizations"},
    {"-ffinite-math-only", "-fno-finite-math-only"},
    {"-fno-honor-nans", "-fhonor-nans -fno-finite-math-only"},
    {"-fno-honor-infinities", "-fhonor-infinities -fno-finite-math-only"},
    {"-fapprox-func", "-fno-approx-func"},
    {"-fcx-limited-range", "-fno-cx-limited-range"},
};

bool command_has_fast_math(const struct command *command)
{
    for (size_t row = 0; row < sizeof fast_math_options / sizeof *fast_math_options; row++) {
        bool on = row == 0 && string_equal(command->level, "fast");
        for (size_t i = 0; i < command->options.count; i++) {
            const char *const option = command->options.items[i];
            if (string_matches(option, fast_math_options[row].on))
                on = true;
            else if (string_equal(option, "-fno-fast-math") ||
                     string_matches(option, fast_math_options[row].off))
                on = false;
        }
        if (on)
            return true;
    }
    return false;
}
