#include "ccwrap/toolchain.h"

#include "base/files/file.h"
#include "base/pack.h"
#include "base/process/signals.h"
#include "ccwrap/recorded_command.h"
#include "predict/protocol/plugin_job.h"

#include <stdlib.h>

struct compiler_info {
    struct identity identity;
    bool plugin_works;
};

static struct hash toolchain_signature(const struct call *call, const struct identity *identity)
{
    const char *const plugin = plugin_path(&call->settings, identity);
    struct hash signature = file_signature(call->compiler.path);
    hash_add(&signature, file_signature(identity->backend));
    hash_add(&signature, file_signature(plugin ? plugin : ""));
    return signature;
}

static bool lookup_compiler(struct call *call, struct hash key, struct compiler_info *info)
{
    struct text value = {0};
    if (!cache_get(&call->cache, key, &value))
        return false;
    struct unpacker in = {value.data, value.length, false};
    info->identity.family = unpack_string(&in);
    info->identity.version = unpack_string(&in);
    info->identity.target = unpack_string(&in);
    info->identity.backend = unpack_string(&in);
    info->plugin_works = unpack_number(&in, 1);
    call->toolchain.signature = toolchain_signature(call, &info->identity);
    return hash_equal(unpack_hash(&in), call->toolchain.signature) && !in.failed;
}

static void identify_compiler(struct call *call, struct hash key, struct compiler_info *info)
{
    cache_close(&call->cache);
    const bool identified = identity_probe(&call->compiler, &info->identity);
    const char *const plugin = plugin_path(&call->settings, &info->identity);
    const bool has_plugin = plugin && file_is_regular(plugin);
    enum family family;
    info->plugin_works = identity_family(&info->identity, &family) && has_plugin &&
                         plugin_check(&call->compiler, family, plugin);
    call->toolchain.signature = toolchain_signature(call, &info->identity);
    /* A failure may be temporary, as with a full disk, so it is not cached. */
    if (!identified || info->plugin_works != has_plugin || signals_interrupted())
        return;
    struct text value = {0};
    pack_string(&value, info->identity.family);
    pack_string(&value, info->identity.version);
    pack_string(&value, info->identity.target);
    pack_string(&value, info->identity.backend);
    pack_number(&value, info->plugin_works, 1);
    pack_hash(&value, call->toolchain.signature);
    cache_put(&call->cache, key, value);
}

enum reason toolchain_find(struct call *call)
{
    struct hash subject = file_signature(call->compiler.path);
    hash_add_string(&subject, call->compiler.path);
    hash_add_string(&subject, settings_get(&call->settings, SETTING_PLUGIN));
    if (call->compiler.marker)
        /* A wrapper such as ccache finds the real compiler there. */
        hash_add_string(&subject, getenv("PATH"));
    const struct hash key = cache_key(TABLE_COMPILER, subject);

    struct compiler_info info;
    if (!lookup_compiler(call, key, &info))
        identify_compiler(call, key, &info);
    if (!identity_family(&info.identity, &call->toolchain.family))
        return REASON_COMPILER;
    if (call->toolchain.family == FAMILY_CLANG) {
        call->command.cause =
            getenv("CCC_OVERRIDE_OPTIONS") ? "CCC_OVERRIDE_OPTIONS" : call->command.gcc_only;
        if (call->command.cause)
            return REASON_UNKNOWN_OPTIONS;
        if (!recorded_command_keep(call))
            return REASON_ANALYSIS_FAILED;
    }
    if (string_after(info.identity.target, "bpf"))
        return REASON_FREESTANDING;
    call->toolchain.name = identity_name(&info.identity);
    /* Another machine has neither the plugin nor its job, and distccd refuses -fplugin. */
    call->toolchain.remote = call->compiler.distributes || launcher_distributes(&call->launcher);
    if (info.plugin_works && !call->toolchain.remote)
        call->toolchain.plugin = plugin_path(&call->settings, &info.identity);
    hash_add_number(&call->toolchain.signature, call->toolchain.plugin != NULL);
    return REASON_NONE;
}
