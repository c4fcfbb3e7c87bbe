#include "measure/build/unit_states.h"

const struct unit_state unit_state_unknown = {.key = {1, 0}, .file_key = {1, 0}};

bool unit_is_due(const struct unit_state *state, const struct unit_demands *demands, size_t unit,
                 bool *relink)
{
    if (!hash_equal(state->hot, (struct hash){0}) && !hash_equal(state->hot, demands->hot))
        return true;
    if (demands->left_to_link && demands->left_to_link[unit] &&
        hash_equal(state->file_key, demands->file_keys[unit])) {
        *relink = true;
        return false;
    }
    return !hash_equal(state->key, demands->keys[unit]);
}

struct unit_state unit_state_after(const struct unit_demands *demands, size_t unit)
{
    return (struct unit_state){
        demands->keys[unit],
        demands->file_keys ? demands->file_keys[unit] : unit_state_unknown.file_key, demands->hot};
}
