#include "base/settings.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/host.h"
#include "base/intercept_protocol.h"
#include "base/keyvalue.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum kind { KIND_TEXT, KIND_PATH, KIND_SWITCH, KIND_CHOICE, KIND_NUMBER, KIND_SIZE, KIND_CONSENT };

static const struct rule {
    const char *name;
    enum kind kind;
    bool trusted_only; /* refused in a project's file */
    const char *default_value;
    const char *words; /* a choice's values, or the words that a path setting takes as they are */
    const char *summary;
} rules[SETTING_COUNT] = {
    [SETTING_ALLOW] = {"allow", KIND_CONSENT, false, "", "",
                       "what mlcc may do at a cost: all, lto, allocator, huge-pages and more"},
    [SETTING_CACHE_SIZE] = {"cache_size", KIND_SIZE, true, "2G", "",
                            "the most room that the decision cache may take"},
    [SETTING_COMPILER] = {"compiler", KIND_TEXT, true, "", "",
                          "the compiler to run when the command names none"},
    [SETTING_CPU] = {"cpu", KIND_CHOICE, false, "", "native generic " CPU_NAMES,
                     "the processor to tune for; the program still runs on any"},
    [SETTING_DIR] = {"dir", KIND_PATH, true, "", "", "one folder for the cache and the feedback"},
    [SETTING_DISABLE] = {"disable", KIND_SWITCH, false, "false", "", "pass every call through"},
    [SETTING_DISPATCH] = {"dispatch", KIND_SWITCH, false, "true", "",
                          "let functions get a version for AVX2, chosen at run time"},
    [SETTING_EFFORT] = {"effort", KIND_CHOICE, false, "standard", "quick standard thorough",
                        "how many compiles to spend on learning about the code"},
    [SETTING_EXCLUDE] = {"exclude", KIND_TEXT, false, "", "", "patterns of sources to leave alone"},
    [SETTING_FLOATING_POINT] = {"floating_point", KIND_CHOICE, false, "exact", "exact relaxed",
                                "whether floating-point results may differ from the plain build's"},
    [SETTING_LOG] = {"log", KIND_PATH, true, "", "", "a file that gets a line for each call"},
    [SETTING_MODEL] = {"model", KIND_PATH, false, "", "bundled none", "the model to predict with"},
    [SETTING_OBJECTIVE] = {"objective", KIND_CHOICE, false, "auto",
                           "auto speed balanced size compile-time", "what to optimise for"},
    [SETTING_ORDER] = {"order", KIND_CHOICE, false, "auto", "auto stock general classes",
                       "which evolved networks choose the order of passes"},
    [SETTING_PLAN] = {"plan", KIND_PATH, false, "", "none", "the plan, instead of mlcc.plan"},
    [SETTING_PLUGIN] = {"plugin", KIND_PATH, true, "", "none", "the compiler plugin to load"},
    [SETTING_PREFIX] = {"prefix", KIND_TEXT, true, "", "", "a launcher such as ccache"},
    [SETTING_RECACHE] = {"recache", KIND_SWITCH, false, "false", "",
                         "ignore cached decisions, and make them again"},
    [SETTING_SCHEDULE] = {"schedule", KIND_CHOICE, false, "auto", "auto stock general classes",
                          "which evolved networks steer GCC's scheduler"},
    [SETTING_SECRETS] = {"secrets", KIND_CHOICE, false, "auto", "auto none",
                         "none lifts the rules that protect constant-time code"},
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

static const char *absolute_variable(const char *name)
{
    const char *value = getenv(name);
    if (!value)
        value = getenv(string_format(INTERCEPT_COPY_PREFIX "%s", name));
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

/* Reads "500M", "2 GB" or "1GiB", all in powers of 1024. Returns 0 for anything else. */
static uint64_t bytes_of(const char *value)
{
    static const char units[] = "mgt";
    char *const copy = string_lower(value);
    const size_t digits = strspn(copy, "0123456789");
    const char *const unit = string_trim(copy + digits);
    if (digits == 0 || digits > 6 || !string_matches(unit, "[mgt] [mgt]b [mgt]ib"))
        return 0;
    return strtoull(copy, NULL, 10) << (20 + 10 * (strchr(units, *unit) - units));
}

/* Returns the value in its canonical spelling, or NULL with the last error saying what was
 * expected. */
static const char *canonical(const struct rule *rule, const char *value, const char *file)
{
    const char *const lower = string_lower(value);
    uint64_t number;
    struct consent consent = {0};
    if (!*value)
        return rule->default_value;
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
    case KIND_SIZE:
        if (bytes_of(value) > 0 && bytes_of(value) <= UINT64_C(1) << 40)
            return value;
        error_set("a size from 1M to 1T, such as 500M or 2G");
        break;
    case KIND_CONSENT:
        if (consent_add(&consent, value))
            return strings_join(&consent.words, ",");
        error_set("a list of words, and %s", error_last());
        break;
    }
    return NULL;
}

/* Whether the settings file `file` names a plan outside its own project, which `mlcc tune` would
 * then overwrite. Symbolic links are followed, since a cloned project can hold those too. */
static bool is_plan_outside(const char *plan_path, const char *file)
{
    if (plan_path[0] != '/')
        return false;
    const char *const folder = path_resolve(path_directory(plan_path));
    const char *const tree = path_resolve(path_directory(file));
    return !folder || !tree || !path_is_within(folder, tree) || !string_ends(plan_path, ".plan");
}

static void assign(struct settings *settings, enum setting setting, const char *value,
                   enum setting_layer layer, const char *origin, const char *file)
{
    const struct rule *const rule = &rules[setting];
    if (layer == LAYER_PROJECT && rule->trusted_only) {
        strings_add(&settings->problems,
                    string_format("%s: a project's file may not set '%s'; set MLCC_%s instead",
                                  origin, rule->name, string_upper(rule->name)));
        return;
    }
    const char *const accepted = canonical(rule, value, file);
    if (!accepted) {
        strings_add(&settings->problems,
                    string_format("%s: '%s' is not a valid value for '%s'; expected %s", origin,
                                  value, rule->name, error_last()));
    } else if (layer == LAYER_PROJECT && setting == SETTING_PLAN &&
               is_plan_outside(accepted, file)) {
        strings_add(&settings->problems,
                    string_format("%s: a project's plan must be a .plan file in a folder of the "
                                  "project, not '%s'; set MLCC_PLAN instead",
                                  origin, value));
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
    char *const key = string_lower(entry->key);
    for (char *dash = key; (dash = strchr(dash, '-'));)
        *dash = '_';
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

static const char *variable_of(enum setting setting)
{
    return string_upper(string_format("mlcc_%s", rules[setting].name));
}

struct strings settings_misspelt_variables(void)
{
    struct strings names = {0};
    struct strings messages = {0};
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        strings_add(&names, rules[setting].name);
    for (char **entry = environ; *entry; entry++) {
        const char *const given = string_slice(*entry, strcspn(*entry, "="));
        const char *const name = string_after(string_lower(given), "mlcc_");
        const char *const nearest = name ? strings_nearest(&names, name) : NULL;
        const char *const meant =
            nearest ? variable_of((enum setting)strings_index(&names, nearest)) : given;
        if (!string_equal(given, meant))
            strings_add(&messages,
                        string_format("unknown variable '%s'; did you mean '%s'?", given, meant));
    }
    return messages;
}

void settings_load(struct settings *settings)
{
    *settings = (struct settings){0};
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        settings->of[setting].value = rules[setting].default_value;
        settings->of[setting].origin = "default";
        const char *const variable = variable_of(setting);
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

struct consent settings_consent(const struct settings *settings)
{
    return (struct consent){strings_split(settings->of[SETTING_ALLOW].value, ",")};
}

uint64_t settings_bytes(const struct settings *settings, enum setting setting)
{
    return bytes_of(settings->of[setting].value);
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
