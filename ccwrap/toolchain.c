#include "ccwrap/toolchain.h"

#include "base/file.h"
#include "base/pack.h"
#include "base/signals.h"
#include "predict/decision/plugin_job.h"

#include <stdlib.h>

struct answer {
    struct identity identity;
    bool plugin_works;
};

static struct hash stamp_of(const struct call *call, const struct identity *identity)
{
    const char *const plugin = plugin_path(&call->settings, identity);
    struct hash stamp = file_signature(call->compiler.path);
    hash_add(&stamp, file_signature(identity->backend));
    hash_add(&stamp, file_signature(plugin ? plugin : ""));
    return stamp;
}

static bool lookup(struct call *call, struct hash key, struct answer *answer)
{
    struct text value = {0};
    if (!cache_get(&call->cache, key, &value))
        return false;
    struct unpacker in = {value.data, value.length, false};
    answer->identity.family = unpack_string(&in);
    answer->identity.version = unpack_string(&in);
    answer->identity.target = unpack_string(&in);
    answer->identity.backend = unpack_string(&in);
    answer->plugin_works = unpack_number(&in, 1);
    call->toolchain.stamp = stamp_of(call, &answer->identity);
    return hash_equal(unpack_hash(&in), call->toolchain.stamp) && !in.failed;
}

static void ask(struct call *call, struct hash key, struct answer *answer)
{
    cache_close(&call->cache);
    const bool identified = identity_probe(&call->compiler, &answer->identity);
    const char *const plugin = plugin_path(&call->settings, &answer->identity);
    const bool has_plugin = plugin && file_is_regular(plugin);
    enum family family;
    answer->plugin_works = identity_family(&answer->identity, &family) && has_plugin &&
                           plugin_check(&call->compiler, family, plugin);
    call->toolchain.stamp = stamp_of(call, &answer->identity);
    /* A failure may be a passing one, such as a full disk, and must not outlast its cause. */
    if (!identified || answer->plugin_works != has_plugin || signals_interrupted())
        return;
    struct text value = {0};
    pack_string(&value, answer->identity.family);
    pack_string(&value, answer->identity.version);
    pack_string(&value, answer->identity.target);
    pack_string(&value, answer->identity.backend);
    pack_number(&value, answer->plugin_works, 1);
    pack_hash(&value, call->toolchain.stamp);
    cache_put(&call->cache, key, value);
}

/* Clang writes its whole command into the object, and so would write the plugin's path. */
static bool records_command(const struct strings *options, char group)
{
    bool records = false;
    for (size_t i = 0; i < options->count; i++)
        if (options->items[i][1] == group &&
            string_matches(options->items[i], "-?*record-gcc-switches -?*record-command-line"))
            records = !string_after(options->items[i] + 2, "no-");
    return records;
}

enum reason toolchain_find(struct call *call)
{
    struct hash subject = file_signature(call->compiler.path);
    hash_add_string(&subject, call->compiler.path);
    hash_add_string(&subject, settings_get(&call->settings, SETTING_PLUGIN));
    if (call->compiler.marker)
        hash_add_string(&subject, getenv("PATH")); /* where a go-between finds the real one */
    const struct hash key = cache_key(TABLE_COMPILER, subject);

    struct answer answer;
    if (!lookup(call, key, &answer))
        ask(call, key, &answer);
    if (!identity_family(&answer.identity, &call->toolchain.family))
        return REASON_COMPILER;
    if (call->toolchain.family == FAMILY_CLANG && getenv("CCC_OVERRIDE_OPTIONS"))
        return REASON_UNKNOWN_OPTIONS;
    if (call->toolchain.family == FAMILY_CLANG && (records_command(&call->command.options, 'f') ||
                                                   records_command(&call->command.options, 'g')))
        return REASON_REPORTING;
    if (string_after(answer.identity.target, "bpf"))
        return REASON_FREESTANDING;
    call->toolchain.name = identity_name(&answer.identity);
    /* Another machine has neither the plugin nor its job, and distccd refuses -fplugin. */
    call->toolchain.remote = call->compiler.distributes || launcher_distributes(&call->launcher);
    if (answer.plugin_works && !call->toolchain.remote)
        call->toolchain.plugin = plugin_path(&call->settings, &answer.identity);
    hash_add_number(&call->toolchain.stamp, call->toolchain.plugin != NULL);
    return REASON_NONE;
}
