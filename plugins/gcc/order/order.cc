#include "plugins/gcc/order/order.h"

#include "plugins/gcc/features/ir_features.h"
#include "plugins/gcc/features/ir_work.h"

static tree add_operand(tree *operand, int *, void *data)
{
    uint64_t *const hash = static_cast<uint64_t *>(data);
    *hash = fingerprint_add(*hash, TREE_CODE(*operand));
    if (TREE_CODE(*operand) == SSA_NAME)
        *hash = fingerprint_add(*hash, SSA_NAME_VERSION(*operand));
    else if (TREE_CODE(*operand) == INTEGER_CST)
        *hash = fingerprint_add(*hash, TREE_INT_CST_LOW(*operand));
    return NULL_TREE;
}

static void add_phis(basic_block block, uint64_t *hash)
{
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
        if (virtual_operand_p(gimple_phi_result(at.phi())))
            continue;
        for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++)
            walk_tree(gimple_phi_arg_def_ptr(at.phi(), i), add_operand, hash, nullptr);
    }
}

// A hash of the function's statements and edges, which -g does not change.
static uint64_t fingerprint_of(function *body)
{
    uint64_t hash = 1;
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        hash = fingerprint_add(hash, EDGE_COUNT(block->preds) << 16 | EDGE_COUNT(block->succs));
        add_phis(block, &hash);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *const statement = gsi_stmt(at);
            if (!statement_is_instruction(statement))
                continue;
            hash = fingerprint_add(hash, is_gimple_call(statement) ? 0 : statement->subcode);
            for (unsigned i = 0; i < gimple_num_ops(statement); i++)
                walk_tree(gimple_op_ptr(statement, i), add_operand, &hash, nullptr);
        }
    }
    return hash;
}

namespace
{

const char first_anchor[] = "retslot";
const char last_anchor[] = "fix_loops";

pass_driver current_driver;
bool running_order;

const ir_reader gimple_reader = {
    [](void *body) { return fingerprint_of(static_cast<function *>(body)); },
    [](void *body, features *values) { ir_features_read(static_cast<function *>(body), values); },
};

// `instances` has GCC's first pass object of each kind after the first anchor. `replaceable` has
// all objects of those kinds in the stock sequence, which an order may turn off. The sequence's
// other passes lower code or warn, and always run.
opt_pass *instances[PASS_COUNT];
hash_set<opt_pass *> *replaceable;

void run_with_subpasses(opt_pass *pass)
{
    if (execute_one_pass(pass) && pass->sub)
        execute_pass_list(cfun, pass->sub);
}

const pass_data order_pass_data = {
    GIMPLE_PASS, "*mlcc_order", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

// Runs the part of the order that comes before the stock sequence, or the part after it.
class order_pass : public gimple_opt_pass
{
  public:
    order_pass() : gimple_opt_pass(order_pass_data, g)
    {
    }

    unsigned execute(function *body) override
    {
        running_order = true;
        for (size_t pass;
             (pass = pass_driver_next(&current_driver, &gimple_reader, body)) != PASS_STOP &&
             pass != PASS_STOCK;)
            run_with_subpasses(instances[pass]);
        running_order = false;
        current_pass = this;
        return 0;
    }

    bool gate(function *) override
    {
        return !current_driver.stopped;
    }
};

order_pass *before_stock, *after_stock;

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

// Some kinds of pass occur only before the first anchor, in the same list of passes.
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

opt_pass *(*make_own_step)(size_t pass);

void find_all_instances()
{
    if (replaceable)
        return;
    for (const size_t pass : {PASS_JAM, PASS_TILE})
        instances[pass] = make_own_step(pass);
    find_instances();
    find_earlier_instances(g->get_passes()->all_passes);
}

void override_gate(void *runs, void *)
{
    const pass_sequencer &steps = current_driver.sequencer;
    if (steps.taken.length > 0 && !steps.after_stock && !running_order &&
        replaceable->contains(current_pass))
        *static_cast<bool *>(runs) = false;
}

} // namespace

void order_register(const char *plugin_name, opt_pass *(*make_step)(size_t pass))
{
    make_own_step = make_step;
    before_stock = new order_pass;
    after_stock = new order_pass;
    register_pass_info places[] = {{before_stock, first_anchor, 1, PASS_POS_INSERT_AFTER},
                                   {after_stock, last_anchor, 1, PASS_POS_INSERT_BEFORE}};
    for (register_pass_info &place : places)
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, override_gate, nullptr);
}

void order_run_passes(std::initializer_list<const char *> names)
{
    find_all_instances();
    for (const char *const name : names)
        if (opt_pass *const pass = instances[pass_find(name, strlen(name))])
            run_with_subpasses(pass);
}

void order_begin(const choices &wanted, bool needs_stock)
{
    const bool any = wanted.order.length > 0 || wanted.networks[POLICY_ORDER].count > 0;
    if (any)
        find_all_instances();
    uint64_t available = 0;
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        available |= uint64_t{instances[pass] != nullptr} << pass;
    free(current_driver.trace);
    pass_driver_start(&current_driver, &wanted, needs_stock, available);
    current_driver.stopped = !any;
}

const char *order_end(choices *applied)
{
    applied->order = pass_sequencer_order(&current_driver.sequencer);
    applied->networks[POLICY_ORDER] = {};
    return current_driver.trace;
}
