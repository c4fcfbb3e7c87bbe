/* A response file, beside libiberty's reader, which is GCC's. */
#include "base/compiler/response_file.h"
#include "tests/fuzz/fuzz.h"

#include <libiberty/libiberty.h>

static void fuzz(struct text *input)
{
    struct strings arguments = {0};
    struct strings words = {0};
    strings_add(&arguments, string_format("@%s", as_file(input)));
    if (!response_expand(&arguments, &words) || strchr(input->data, '@'))
        return;
    if (!*string_trim(string_copy(input->data))) {
        REQUIRE(words.count == 0);
        return;
    }
    char **const expected = buildargv(input->data);
    REQUIRE((size_t)countargv(expected) == words.count);
    for (size_t i = 0; i < words.count; i++)
        REQUIRE(string_equal(words.items[i], expected[i]));
    freeargv(expected);
}
