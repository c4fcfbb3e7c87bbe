#include "integration/gcc/order.h"

namespace
{

const char first_anchor[] = "retslot";
const char last_anchor[] = "fix_loops";

order steps_now;
bool stepping;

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
    explicit steps_pass(bool after_stock) : gimple_opt_pass(steps_data, g), after(after_stock)
    {
    }

    bool gate(function *) override
    {
        return first() < end();
    }

    unsigned execute(function *) override
    {
        stepping = true;
        for (size_t i = first(); i < end(); i++)
            run_with_subpasses(instances[steps_now.steps[i]]);
        stepping = false;
        current_pass = this;
        return 0;
    }

  private:
    size_t first() const
    {
        return after ? order_stock_at(&steps_now) + 1 : 0;
    }
    size_t end() const
    {
        return after ? steps_now.length : order_stock_at(&steps_now);
    }

    bool after;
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
    if (steps_now.length > 0 && !stepping && order_replaces(&steps_now) &&
        replaceable->contains(current_pass))
        *static_cast<bool *>(runs) = false;
}

} // namespace

void order_register(const char *plugin_name)
{
    before_stock = new steps_pass(false);
    after_stock = new steps_pass(true);
    register_pass_info places[] = {{before_stock, first_anchor, 1, PASS_POS_INSERT_AFTER},
                                   {after_stock, last_anchor, 1, PASS_POS_INSERT_BEFORE}};
    for (register_pass_info &place : places)
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, override_gate, nullptr);
}

void order_begin(order *wanted)
{
    if (wanted->length > 0 && !replaceable) {
        find_instances();
        find_earlier_instances(g->get_passes()->all_passes);
    }
    for (size_t i = wanted->length; i-- > 0;)
        if (i < wanted->length && wanted->steps[i] != PASS_STOCK && !instances[wanted->steps[i]])
            order_remove(wanted, i);
    steps_now = *wanted;
}
