/* What mlcc knows about the compiler's options, one row each. */
#ifndef MLCC_BASE_COMPILER_DRIVER_OPTIONS_H
#define MLCC_BASE_COMPILER_DRIVER_OPTIONS_H

#include "base/reason.h"

#include <stddef.h>

enum option_value {
    VALUE_NONE,     /* -c */
    VALUE_JOINED,   /* -O2: the name is a prefix */
    VALUE_SEPARATE, /* -Xlinker arg */
    VALUE_EITHER,   /* -Idir or -I dir */
    VALUE_LONG,     /* --param=k=v or --param k=v */
};

enum option_role {
    ROLE_CODE,         /* may affect the code: kept in every run and in every key */
    ROLE_PASS_THROUGH, /* leaves mlcc nothing to do, for the row's reason */
    ROLE_COMPILE_ONLY,
    ROLE_OUTPUT,
    ROLE_LANGUAGE,
    ROLE_LEVEL,
    ROLE_PARAM,
    ROLE_TARGET,
    ROLE_FREESTANDING,
    ROLE_INCLUDED_FILE,
    ROLE_DEPENDENCY_FILE, /* its value is a file that the compiler writes */
    ROLE_SIDE_EFFECT,     /* writes a file or shapes messages: left out of mlcc's own runs */
    ROLE_LINK,
    ROLE_PREPROCESSOR_LIST,
    ROLE_ASSEMBLER_LIST,
    ROLE_LTO,
    ROLE_NO_LTO,
    ROLE_PROFILE_USE,
};

struct option_rule {
    const char *name;
    enum option_value value;
    enum option_role role;
    enum reason reason;
};

/* The rule with the longest name that fits `argument`, which starts with '-'. Never NULL. */
const struct option_rule *option_find(const char *argument);

const struct option_rule *option_table(size_t *count);

#endif
