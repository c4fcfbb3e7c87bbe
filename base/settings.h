/* Settings. The environment beats the project's mlcc.conf, which beats the user's file and then
 * the system's. A mistake is collected in `problems` and leaves the other settings readable. */
#ifndef MLCC_BASE_SETTINGS_H
#define MLCC_BASE_SETTINGS_H

#include "base/consent.h"

#define SETTINGS_FILE "mlcc.conf"

enum setting {
    SETTING_ALLOW,
    SETTING_CACHE_SIZE,
    SETTING_COMPILER,
    SETTING_CPU,
    SETTING_DIR,
    SETTING_DISABLE,
    SETTING_DISPATCH,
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
    SETTING_SECRETS,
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

/* Fills in `settings` from the defaults, the environment, and the system's and the user's files.
 * Strings live in the arena. */
void settings_load(struct settings *settings);
/* Reads a project's mlcc.conf into `settings`. A cloned project is not trusted, so its file may not
 * name a program to run or a place to write. */
void settings_add_project(struct settings *settings, const char *path);

const char *setting_name(enum setting setting);
const char *setting_summary(enum setting setting);
/* The value, or NULL if it is unset. */
const char *settings_get(const struct settings *settings, enum setting setting);
bool settings_is(const struct settings *settings, enum setting setting, const char *value);
/* What the `allow` setting allows. */
struct consent settings_consent(const struct settings *settings);
/* The value in bytes of a setting that is a size, such as "2G". */
uint64_t settings_bytes(const struct settings *settings, enum setting setting);

/* A message for each environment variable whose name looks like a misspelt MLCC_ setting. Other
 * programs may own such a name, so these are not put in `problems`. */
struct strings settings_misspelt_variables(void);

/* The cache directory holds what can be worked out again, and the state directory what cannot, such
 * as feedback. Each is NULL if there is no home folder to put it in. */
const char *settings_cache_directory(const struct settings *settings);
const char *settings_state_directory(const struct settings *settings);

#endif
