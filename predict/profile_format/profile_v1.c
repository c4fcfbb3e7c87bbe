#include "predict/profile_format/profile_v1.h"

#include "base/compiler/identity.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <string.h>

static const char *unit_prefix(const char *unit)
{
    struct hash hash = {0};
    hash_add_string(&hash, unit);
    return string_format("%.100s-%.8s-", path_base(unit), hash_to_string(hash));
}

static const char *configuration_prefix(const struct profile_key *key)
{
    struct hash hash = {0};
    hash_add_string(&hash, key->compiler);
    hash_add_string(&hash, key->configuration);
    return string_format("%s%.8s-", unit_prefix(key->unit), hash_to_string(hash));
}

const char *profile_path(const char *folder, const struct profile_key *key)
{
    return string_format("%s/%s%.12s%s", folder, configuration_prefix(key),
                         hash_to_string(key->tokens),
                         family_of_compiler(key->compiler) == FAMILY_GCC ? PROFILE_GCC_SUFFIX
                                                                         : PROFILE_CLANG_SUFFIX);
}

bool profile_is_of(const char *name, const char *unit)
{
    return string_after(name, unit_prefix(unit)) &&
           (string_ends(name, PROFILE_GCC_SUFFIX) || string_ends(name, PROFILE_CLANG_SUFFIX));
}

const char *profile_shared_name(const char *path)
{
    struct text contents = {0};
    if (!string_ends(path, PROFILE_CLANG_SUFFIX) || !file_read(path, &contents))
        return NULL;
    const char *const name = string_trim(text_string(&contents));
    return string_ends(name, PROFILE_SHARED_SUFFIX) && !strchr(name, '/') ? name : NULL;
}

enum profile_state profile_look_up(const char *folder, const struct profile_key *key)
{
    if (file_is_regular(profile_path(folder, key)))
        return PROFILE_FOUND;
    const char *const same_unit = unit_prefix(key->unit);
    const char *const same_configuration = configuration_prefix(key);
    struct strings names = {0};
    directory_list(folder, &names);
    enum profile_state state = PROFILE_MISSING;
    for (size_t i = 0; i < names.count; i++) {
        if (string_after(names.items[i], same_configuration))
            return PROFILE_STALE;
        if (string_after(names.items[i], same_unit))
            state = PROFILE_OTHER_OPTIONS;
    }
    return state;
}
