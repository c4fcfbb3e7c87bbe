#include "base/settings.h"

#include "base/error.h"
#include "base/file.h"
#include "base/keyvalue.h"
#include "base/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum kind { KIND_TEXT, KIND_PATH, KIND_SWITCH, KIND_CHOICE, KIND_NUMBER };

static const struct rule {
    const char *name;
    enum kind kind;
    bool trusted_only; /* refused in a project's file */
    const char *preset;
    const char *words; /* a choice's values, or the words that a path setting takes as they are */
    const char *summary;
} rules[SETTING_COUNT] = {
    [SETTING_COMPILER] = {"compiler", KIND_TEXT, true, "", "", "the compiler behind a bare mlcc"},
    [SETTING_DIR] = {"dir", KIND_PATH, true, "", "", "one folder for the cache and the feedback"},
    [SETTING_DISABLE] = {"disable", KIND_SWITCH, false, "false", "", "pass every call through"},
    [SETTING_EFFORT] = {"effort", KIND_CHOICE, false, "standard", "quick standard thorough",
                        "how many compiles to spend on learning about the code"},
    [SETTING_EXCLUDE] = {"exclude", KIND_TEXT, false, "", "", "patterns of sources to leave alone"},
    [SETTING_LOG] = {"log", KIND_PATH, true, "", "", "a file that gets a line for each call"},
    [SETTING_MODEL] = {"model", KIND_PATH, false, "", "bundled none", "the model to predict with"},
    [SETTING_OBJECTIVE] = {"objective", KIND_CHOICE, false, "auto", "auto speed size compile-time",
                           "what to optimise for"},
    [SETTING_ORDER] = {"order", KIND_CHOICE, false, "auto", "auto stock general classes",
                       "which evolved networks pick the passes"},
    [SETTING_PLAN] = {"plan", KIND_PATH, false, "", "none", "the plan, instead of mlcc.plan"},
    [SETTING_PLUGIN] = {"plugin", KIND_PATH, true, "", "none", "the compiler plugin to load"},
    [SETTING_PREFIX] = {"prefix", KIND_TEXT, true, "", "", "a launcher such as ccache"},
    [SETTING_RECACHE] = {"recache", KIND_SWITCH, false, "false", "", "decide everything afresh"},
    [SETTING_SCHEDULE] = {"schedule", KIND_CHOICE, false, "auto", "auto stock general classes",
                          "which evolved networks steer GCC's scheduler"},
    [SETTING_TIMEOUT] = {"timeout", KIND_NUMBER, false, "", "",
                         "seconds that a compile with decisions may take"},
};

const char *setting_name(enum setting setting)
{
    return rules[setting].name;
}

const char *setting_summary(enum setting setting)
{
    return rules[setting].summary;
}

static char *with_case(const char *string, int (*convert)(int))
{
    char *const copy = string_copy(string);
    for (char *at = copy; *at; at++)
        *at = (char)convert((unsigned char)*at);
    return copy;
}

static const char *absolute_variable(const char *name)
{
    const char *const value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

/* `file` is where the value was written, or NULL for the environment. */
static const char *expand_path(const char *value, const char *file)
{
    const char *const home = absolute_variable("HOME");
    if (home && string_after(value, "~/"))
        return path_join(home, value + 2);
    if (value[0] == '/')
        return value;
    return file ? path_join(path_directory(file), value) : path_absolute(value);
}

/* Returns the value in its one spelling, or NULL with the last error saying what was expected. */
static const char *canonical(const struct rule *rule, const char *value, const char *file)
{
    const char *const lower = with_case(value, tolower);
    uint64_t number;
    if (!*value)
        return rule->preset;
    if (string_matches(lower, rule->words))
        return lower;
    switch (rule->kind) {
    case KIND_TEXT:
        return value;
    case KIND_PATH:
        return expand_path(value, file);
    case KIND_SWITCH:
        if (string_matches(lower, "1 true yes on"))
            return "true";
        if (string_matches(lower, "0 false no off"))
            return "false";
        error_set("true or false");
        break;
    case KIND_CHOICE:
        error_set("one of: %s", rule->words);
        break;
    case KIND_NUMBER:
        if (string_to_number(value, &number) && number > 0)
            return value;
        error_set("a whole number above 0");
        break;
    }
    return NULL;
}

static void assign(struct settings *settings, enum setting setting, const char *value,
                   enum setting_layer layer, const char *origin, const char *file)
{
    const struct rule *const rule = &rules[setting];
    if (layer == LAYER_PROJECT && rule->trusted_only) {
        strings_add(&settings->problems,
                    string_format("%s: a project's file may not set '%s'; set MLCC_%s instead",
                                  origin, rule->name, with_case(rule->name, toupper)));
        return;
    }
    const char *const accepted = canonical(rule, value, file);
    if (!accepted) {
        strings_add(&settings->problems, string_format("%s: '%s' is no value for '%s'; expected %s",
                                                       origin, value, rule->name, error_last()));
    } else if (layer >= settings->of[setting].layer) {
        settings->of[setting].value = accepted;
        settings->of[setting].origin = origin;
        settings->of[setting].layer = layer;
    }
}

static void read_entry(struct settings *settings, const struct keyvalue *entry,
                       enum setting_layer layer, const char *file)
{
    const char *const origin = string_format("%s:%u", file, entry->line);
    if (!entry->value) {
        strings_add(&settings->problems,
                    string_format("%s: expected 'key = value', not '%s'", origin, entry->key));
        return;
    }
    const char *const key = with_case(entry->key, tolower);
    struct strings names = {0};
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (string_equal(key, rules[setting].name)) {
            assign(settings, setting, entry->value, layer, origin, file);
            return;
        }
        strings_add(&names, rules[setting].name);
    }
    const char *const nearest = strings_nearest(&names, key);
    strings_add(&settings->problems,
                string_format("%s: unknown setting '%s'%s", origin, entry->key,
                              nearest ? string_format("; did you mean '%s'?", nearest) : ""));
}

static void read_file(struct settings *settings, const char *path, enum setting_layer layer)
{
    struct text contents = {0};
    if (!file_read(path, &contents)) {
        /* Another user's home or a sandbox hides the file: that is the same as having none. */
        if (layer == LAYER_PROJECT || (errno != ENOENT && errno != ENOTDIR && errno != EACCES))
            strings_add(&settings->problems, string_copy(error_last()));
        return;
    }
    struct keyvalue *entries;
    const size_t count = keyvalue_parse(&contents, &entries);
    for (size_t i = 0; i < count; i++)
        read_entry(settings, &entries[i], layer, path);
}

static const char *xdg_directory(const char *variable, const char *under_home)
{
    const char *const given = absolute_variable(variable);
    if (given)
        return path_join(given, "mlcc");
    const char *const home = absolute_variable("HOME");
    return home ? path_join(path_join(home, under_home), "mlcc") : NULL;
}

void settings_load(struct settings *settings)
{
    *settings = (struct settings){0};
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        settings->of[setting].value = rules[setting].preset;
        settings->of[setting].origin = "default";
        const char *const variable =
            with_case(string_format("mlcc_%s", rules[setting].name), toupper);
        const char *const value = getenv(variable);
        if (value)
            assign(settings, setting, value, LAYER_ENVIRONMENT, variable, NULL);
    }
    const char *const system = absolute_variable("MLCC_SYSTEM_CONF");
    read_file(settings, system ? system : "/etc/" SETTINGS_FILE, LAYER_SYSTEM);
    const char *const user = xdg_directory("XDG_CONFIG_HOME", ".config");
    if (user)
        read_file(settings, path_join(user, SETTINGS_FILE), LAYER_USER);
}

void settings_add_project(struct settings *settings, const char *path)
{
    /* `settings` may be a copy, which must not grow the list that it shares with its original. */
    const struct strings earlier = settings->problems;
    settings->problems = (struct strings){0};
    strings_extend(&settings->problems, &earlier);
    read_file(settings, path, LAYER_PROJECT);
}

const char *settings_get(const struct settings *settings, enum setting setting)
{
    const char *const value = settings->of[setting].value;
    return *value ? value : NULL;
}

bool settings_is(const struct settings *settings, enum setting setting, const char *value)
{
    return string_equal(settings->of[setting].value, value);
}

const char *settings_cache_directory(const struct settings *settings)
{
    const char *const both = settings_get(settings, SETTING_DIR);
    return both ? both : xdg_directory("XDG_CACHE_HOME", ".cache");
}

const char *settings_state_directory(const struct settings *settings)
{
    const char *const both = settings_get(settings, SETTING_DIR);
    return both ? both : xdg_directory("XDG_STATE_HOME", ".local/state");
}
