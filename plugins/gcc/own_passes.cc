#include "plugins/gcc/own_passes.h"

#include "plugins/gcc/gcc_rtl.h"
#include "plugins/gcc/safety/ordinary.h"

namespace
{

const own_pass *own_pass_table;
const choices *current_decision;
bool had_no_effect[KNOB_COUNT];

bool own_passes_may_run()
{
    return epilogue_completed ? frame_is_ordinary() : function_is_ordinary();
}

template <typename Base> class own_pass_runner : public Base
{
  public:
    own_pass_runner(const own_pass &row, const pass_data &data) : Base(data, g), row(row)
    {
    }

    bool gate(function *) override
    {
        return current_decision->of[row.knob] && !had_no_effect[row.knob];
    }

    unsigned execute(function *) override
    {
        had_no_effect[row.knob] = !own_passes_may_run() || !row.run();
        return 0;
    }

  private:
    const own_pass &row;
};

opt_pass *make_runner(const own_pass &row)
{
    // GCC makes no dump file for a name that starts with a star.
    const char *const name = concat("*mlcc", knobs[row.knob].options[0], nullptr);
    if (row.kind == ir_kind::rtl)
        return new own_pass_runner<rtl_opt_pass>(
            row, {RTL_PASS, name, OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, TODO_df_finish});
    return new own_pass_runner<gimple_opt_pass>(
        row,
        {GIMPLE_PASS, name, OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, TODO_update_ssa});
}

} // namespace

own_pass::own_pass(knob_name knob, ir_kind kind, const char *before, bool (*run)()) noexcept
    : knob(knob), kind(kind), before(before), run(run), next(own_pass_table)
{
    own_pass_table = this;
}

void own_passes_register(const char *plugin_name, const choices *applied)
{
    current_decision = applied;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (const own_pass *row = own_pass_table; row; row = row->next) {
            if (row->knob != knob)
                continue;
            register_pass_info place = {make_runner(*row), row->before, 1, PASS_POS_INSERT_BEFORE};
            register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
        }
    }
}

const choices &own_passes_decision()
{
    return *current_decision;
}

void own_passes_end(choices *applied)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (had_no_effect[knob])
            applied->of[knob] = 0;
        had_no_effect[knob] = false;
    }
}
