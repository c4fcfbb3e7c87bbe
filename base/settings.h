/* Settings. The environment beats the project's mlcc.conf, which beats the user's file and then
 * the system's. A mistake is collected in `problems` and leaves the other settings readable. */
#ifndef MLCC_BASE_SETTINGS_H
#define MLCC_BASE_SETTINGS_H

#include "base/text.h"

#define SETTINGS_FILE "mlcc.conf"

enum setting {
    SETTING_CACHE_SIZE,
    SETTING_COMPILER,
    SETTING_DIR,
    SETTING_DISABLE,
    SETTING_EFFORT,
    SETTING_EXCLUDE,
    SETTING_FLOATING_POINT,
    SETTING_LOG,
    SETTING_MODEL,
    SETTING_OBJECTIVE,
    SETTING_ORDER,
    SETTING_PLAN,
    SETTING_PLUGIN,
    SETTING_PREFIX,
    SETTING_RECACHE,
    SETTING_SCHEDULE,
    SETTING_TIMEOUT,
    SETTING_COUNT
};

enum setting_layer { LAYER_DEFAULT, LAYER_SYSTEM, LAYER_USER, LAYER_PROJECT, LAYER_ENVIRONMENT };

struct settings {
    struct {
        const char *value; /* never NULL; "" is unset. Paths are absolute, switches true or false */
        const char *origin; /* "default", a variable's name or "FILE:LINE" */
        enum setting_layer layer;
    } of[SETTING_COUNT];
    struct strings problems;
};

/* Reads everything but the project's file. */
void settings_load(struct settings *settings);
/* Adds a project's file. It may not name a program to run or a place to write. */
void settings_add_project(struct settings *settings, const char *path);

const char *setting_name(enum setting setting);
const char *setting_summary(enum setting setting);
/* The value, or NULL if it is unset. */
const char *settings_get(const struct settings *settings, enum setting setting);
bool settings_is(const struct settings *settings, enum setting setting, const char *value);
/* The value of a setting that is a size. */
uint64_t settings_bytes(const struct settings *settings, enum setting setting);

/* A message for each variable that is nearly a setting's. Other programs may own such a name, so
 * these are not problems. */
struct strings settings_misspelt_variables(void);

/* Where disposable and lasting data go. NULL if there is no home to put them in. */
const char *settings_cache_directory(const struct settings *settings);
const char *settings_state_directory(const struct settings *settings);

#endif
