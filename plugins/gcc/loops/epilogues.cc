#include "plugins/gcc/loops/epilogues.h"

// clang-format off
#include "tree-scalar-evolution.h"
// clang-format on

// The loops that the vectoriser adds get numbers from this one on. It is 0 except between that pass
// and the next.
static unsigned first_new_loop;

// An epilogue of known length needs no tests between its copies, so peeling it costs little.
static void keep_new_loops_rolled()
{
    for (unsigned number = first_new_loop; number < number_of_loops(cfun); number++) {
        class loop *const added = get_loop(cfun, number);
        if (added && !added->inner && !added->unroll &&
            TREE_CODE(number_of_latch_executions(added)) != INTEGER_CST)
            added->unroll = 1;
    }
}

static void watch_vectoriser(void *pass, void *applied)
{
    const char *const name = static_cast<const opt_pass *>(pass)->name;
    if (first_new_loop > 0)
        keep_new_loops_rolled();
    const bool vectorises = static_cast<const choices *>(applied)->of[KNOB_PEEL_EPILOGUES] &&
                            name && strcmp(name, "vect") == 0;
    first_new_loop = vectorises ? number_of_loops(cfun) : 0;
}

void epilogues_register(const char *plugin_name, const choices *applied)
{
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, watch_vectoriser,
                      const_cast<choices *>(applied));
}
