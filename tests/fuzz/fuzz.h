/* What the libFuzzer targets share. Each defines fuzz(), and states with REQUIRE what must hold of
 * anything that its parser accepts. */
#ifndef MLCC_TESTS_FUZZ_FUZZ_H
#define MLCC_TESTS_FUZZ_FUZZ_H

#include "base/arena.h"
#include "base/files/file.h"
#include "predict/options/decision.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition)

static inline void require(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "does not hold: %s\n", condition);
    abort();
}

/* A path to read the input from, until the next call. */
static inline const char *as_file(const struct text *input)
{
    static int fd = -1;
    if (fd >= 0)
        close(fd);
    fd = file_anonymous();
    REQUIRE(file_write_descriptor(fd, input->data, input->length));
    return string_format("/proc/self/fd/%d", fd);
}

/* Only what is on the allow-list can be read back. */
static inline void require_allowed(enum scope scope, const struct choices *choices)
{
    const char *const spelling = choices_to_string(choices);
    const char *rest = spelling;
    struct choices again;
    REQUIRE(choices_read(scope, &rest, &again) == CHOICES_OK);
    REQUIRE(string_equal(choices_to_string(&again), spelling));
}

static void fuzz(struct text *input);

/* NOLINTNEXTLINE(misc-definitions-in-headers): each target is one file */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const uint64_t mark = arena_mark();
    struct text input = {.data = string_slice((const char *)bytes, length), .length = length};
    fuzz(&input);
    arena_release(mark);
    return 0;
}

#endif
