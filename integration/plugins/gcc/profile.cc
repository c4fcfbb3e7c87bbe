#include "integration/plugins/gcc/profile.h"

void profile_redirect(const char *path)
{
    profile_data_prefix = nullptr;
    coverage_init(xstrndup(path, strlen(path) - strlen(".gcda")));
}

// GCC identifies a static function in a profile by its file, line and object, unless it is marked
// as having a unique name. So every function is marked that way while the profile pass runs.
void profile_before_pass(const opt_pass *pass)
{
    static hash_set<int_hash<int, -1, -2>> *marked;
    cgraph_node *node;
    if (pass->type == SIMPLE_IPA_PASS && strcmp(pass->name, "profile") == 0) {
        marked = new hash_set<int_hash<int, -1, -2>>;
        FOR_EACH_DEFINED_FUNCTION(node)
        {
            if (!node->unique_name)
                marked->add(node->get_uid());
            node->unique_name = true;
        }
    } else if (marked) {
        FOR_EACH_FUNCTION(node)
        if (marked->contains(node->get_uid()))
            node->unique_name = false;
        delete marked;
        marked = nullptr;
    }
}
