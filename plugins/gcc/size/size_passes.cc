#include "plugins/gcc/size/size_passes.h"

#include "plugins/gcc/safety/ordinary.h"
#include "plugins/gcc/size/chain.h"
#include "plugins/gcc/size/exchange.h"
#include "plugins/gcc/size/outline.h"
#include "plugins/gcc/size/placement.h"
#include "plugins/gcc/size/reassign.h"
#include "plugins/gcc/size/rebase.h"

namespace
{

struct size_pass_row {
    const char *name;
    const char *next; // the pass of GCC's before which it runs
    knob_name knob;
    bool (*run)(); // returns false if it has nothing to do
};

// In the order in which they run. Those that change registers come before GCC works out where a
// debugger finds each variable.
const size_pass_row size_pass_rows[] = {
    {"*mlcc_reassign", "peephole2", KNOB_REASSIGN_REGISTERS, reassign_registers},
    {"*mlcc_place", "*leaf_regs", KNOB_PLACE_BLOCKS, place_blocks},
    {"*mlcc_rebase", "*stack_regs", KNOB_REBASE_ADDRESSES, rebase_addresses},
    {"*mlcc_exchange", "*stack_regs", KNOB_EXCHANGE_REGISTERS, exchange_registers},
    {"*mlcc_find_movable", "*free_cfg", KNOB_MACHINE_OUTLINE, outline_find_movable},
    {"*mlcc_outline", "shorten", KNOB_MACHINE_OUTLINE, outline_repeats},
    {"*mlcc_chain", "shorten", KNOB_CHAIN_BRANCHES, chain_branches},
};

class size_pass : public rtl_opt_pass
{
  public:
    size_pass(const size_pass_row &row, choices *applied)
        : rtl_opt_pass({RTL_PASS, row.name, OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, TODO_df_finish}, g),
          choice(&applied->of[row.knob]), run(row.run)
    {
    }

    bool gate(function *) override
    {
        return *choice != 0;
    }

    unsigned execute(function *) override
    {
        if (!frame_is_ordinary() || !run())
            *choice = 0;
        return 0;
    }

  private:
    uint8_t *const choice;
    bool (*const run)();
};

} // namespace

void size_passes_register(const char *plugin_name, choices *applied)
{
    for (const size_pass_row &row : size_pass_rows) {
        register_pass_info place = {new size_pass(row, applied), row.next, 1,
                                    PASS_POS_INSERT_BEFORE};
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    }
}
