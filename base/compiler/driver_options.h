/* The options of the compiler driver that a user may pass, one row each: how an option takes its
 * value, and what it means to mlcc. The options that mlcc itself may add are in
 * predict/options/option_table.h. */
#ifndef MLCC_BASE_COMPILER_DRIVER_OPTIONS_H
#define MLCC_BASE_COMPILER_DRIVER_OPTIONS_H

#include "base/reason.h"

#include <stdbool.h>
#include <stddef.h>

enum option_value {
    VALUE_NONE,     /* -c */
    VALUE_JOINED,   /* -O2: the name is a prefix */
    VALUE_SEPARATE, /* -Xlinker arg */
    VALUE_EITHER,   /* -Idir or -I dir */
    VALUE_LONG,     /* --param=k=v or --param k=v */
};

enum option_role {
    ROLE_CODE,              /* may affect the code: kept in every compile and every cache key */
    ROLE_PASS_THROUGH,      /* the call goes to the compiler unchanged, for the row's `reason` */
    ROLE_COMPILE_ONLY,      /* -c */
    ROLE_OUTPUT,            /* -o */
    ROLE_LANGUAGE,          /* -x */
    ROLE_LEVEL,             /* -O */
    ROLE_PARAM,             /* --param */
    ROLE_TARGET,            /* --target */
    ROLE_FREESTANDING,      /* -ffreestanding */
    ROLE_INCLUDED_FILE,     /* -include */
    ROLE_DEPENDENCY_FILE,   /* its value is a file that the compiler writes */
    ROLE_SIDE_EFFECT,       /* writes a file or shapes messages: left out of mlcc's own runs */
    ROLE_STACK_REPORT,      /* the same, and the file describes the stack frames */
    ROLE_DATABASE_ENTRY,    /* the same, and the file records the command */
    ROLE_DATABASE_FOLDER,   /* the same, for a folder of such files */
    ROLE_LINK,              /* matters only to the linker */
    ROLE_PREPROCESSOR_LIST, /* -Wp, */
    ROLE_ASSEMBLER_LIST,    /* -Wa, */
    ROLE_PREPROCESSOR_WORD, /* -Xpreprocessor */
    ROLE_ASSEMBLER_WORD,    /* -Xassembler */
    ROLE_FRONT_END_WORD,    /* -Xclang */
    ROLE_LLVM_WORD,         /* -mllvm */
    ROLE_DRIVER_SETUP,      /* -specs: only the driver can say what it adds */
    ROLE_PLUGIN,            /* -fplugin */
    ROLE_MODULES,           /* -fmodules-ts */
    ROLE_MODULE_MAPPER,     /* -fmodule-mapper */
    ROLE_LTO,
    ROLE_NO_LTO,
    ROLE_PROFILE_USE,
};

struct driver_option_rule {
    const char *name;
    enum option_value value;
    enum option_role role;
    enum reason reason;
};

/* The rule with the longest name that fits `argument`, which starts with '-'. Never NULL. */
const struct driver_option_rule *driver_option_find(const char *argument);

/* Whether the argument after `argument`, which `rule` fits, is its value. */
bool driver_option_takes_next(const struct driver_option_rule *rule, const char *argument);

/* All the rules. Sets `count` to their number. */
const struct driver_option_rule *driver_option_rules(size_t *count);

#endif
