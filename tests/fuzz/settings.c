/* A project's mlcc.conf. */
#include "base/project.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct text *input)
{
    static const enum setting guarded[] = {SETTING_CACHE_SIZE, SETTING_COMPILER, SETTING_DIR,
                                           SETTING_LOG,        SETTING_PLUGIN,   SETTING_PREFIX};
    struct project project = {.root = "/project"};
    struct settings *const settings = &project.settings;
    settings_load(settings);
    settings_add_project(settings, as_file(input));
    for (size_t i = 0; i < COUNT_OF(guarded); i++)
        REQUIRE(settings->of[guarded[i]].layer != LAYER_PROJECT);
    REQUIRE(string_matches(settings_get(settings, SETTING_EFFORT), "quick standard thorough"));
    REQUIRE(string_matches(settings_get(settings, SETTING_OBJECTIVE),
                           "auto speed balanced size compile-time"));
    const char *const plan = settings_get(settings, SETTING_PLAN);
    REQUIRE(!plan || string_equal(plan, "none") || string_ends(plan, ".plan"));
    project_excludes(&project, "/project/crypto/aes.c");
}
