#include "integration/plugins/gcc/order.h"

#include "integration/plugins/gcc/fingerprint.h"
#include "integration/plugins/gcc/ir_features.h"

namespace
{

const char first_anchor[] = "retslot";
const char last_anchor[] = "fix_loops";

pass_driver pass_driver_now;
bool stepping;

const ir_reader gimple_reader = {
    [](void *body) { return fingerprint_of(static_cast<function *>(body)); },
    [](void *body, features *values) { ir_features_read(static_cast<function *>(body), values); },
};

// The first instance of each kind after the first anchor, and all of those in the stock sequence.
// Its other passes lower code or warn, and always run.
opt_pass *instances[PASS_COUNT];
hash_set<opt_pass *> *replaceable;

void run_with_subpasses(opt_pass *pass)
{
    if (execute_one_pass(pass) && pass->sub)
        execute_pass_list(cfun, pass->sub);
}

const pass_data steps_data = {
    GIMPLE_PASS, "*mlcc_order", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

// Runs the part of the order that comes before the stock sequence, or the part after it.
class steps_pass : public gimple_opt_pass
{
  public:
    steps_pass() : gimple_opt_pass(steps_data, g)
    {
    }

    unsigned execute(function *body) override
    {
        stepping = true;
        for (size_t pass;
             (pass = pass_driver_next(&pass_driver_now, &gimple_reader, body)) != PASS_STOP &&
             pass != PASS_STOCK;)
            run_with_subpasses(instances[pass]);
        stepping = false;
        current_pass = this;
        return 0;
    }

    bool gate(function *) override
    {
        return !pass_driver_now.stopped;
    }
};

steps_pass *before_stock, *after_stock;

void find_instances()
{
    replaceable = new hash_set<opt_pass *>;
    bool in_stock = true;
    for (opt_pass *pass = before_stock->next; pass; pass = pass->next) {
        in_stock &= pass != after_stock;
        const size_t kind = pass->name ? pass_find(pass->name, strlen(pass->name)) : +PASS_COUNT;
        if (kind == PASS_COUNT || !pass_table[kind].in[FAMILY_GCC])
            continue;
        instances[kind] = instances[kind] ? instances[kind] : pass;
        if (in_stock)
            replaceable->add(pass);
    }
}

// Some kinds come only earlier in the same list.
void find_earlier_instances(opt_pass *list)
{
    for (opt_pass *group = list; group; group = group->next) {
        opt_pass *ours = group->sub;
        while (ours && ours != before_stock)
            ours = ours->next;
        for (opt_pass *pass = group->sub; ours && pass != ours; pass = pass->next) {
            const size_t kind =
                pass->name ? pass_find(pass->name, strlen(pass->name)) : +PASS_COUNT;
            if (kind < PASS_COUNT && pass_table[kind].in[FAMILY_GCC] && !instances[kind])
                instances[kind] = pass;
        }
    }
}

void override_gate(void *runs, void *)
{
    const pass_sequencer &steps = pass_driver_now.pass_sequencer;
    if (steps.taken.length > 0 && !steps.after_stock && !stepping &&
        replaceable->contains(current_pass))
        *static_cast<bool *>(runs) = false;
}

} // namespace

void order_register(const char *plugin_name)
{
    before_stock = new steps_pass;
    after_stock = new steps_pass;
    register_pass_info places[] = {{before_stock, first_anchor, 1, PASS_POS_INSERT_AFTER},
                                   {after_stock, last_anchor, 1, PASS_POS_INSERT_BEFORE}};
    for (register_pass_info &place : places)
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, override_gate, nullptr);
}

void order_begin(const choices &wanted, bool needs_stock)
{
    const bool any = wanted.order.length > 0 || wanted.networks[POLICY_ORDER].count > 0;
    if (any && !replaceable) {
        find_instances();
        find_earlier_instances(g->get_passes()->all_passes);
    }
    uint64_t available = 0;
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        available |= uint64_t{instances[pass] != nullptr} << pass;
    free(pass_driver_now.trace);
    pass_driver_start(&pass_driver_now, &wanted, needs_stock, available);
    pass_driver_now.stopped = !any;
}

const char *order_end(choices *applied)
{
    applied->order = pass_sequencer_order(&pass_driver_now.pass_sequencer);
    applied->networks[POLICY_ORDER] = {};
    return pass_driver_now.trace;
}
