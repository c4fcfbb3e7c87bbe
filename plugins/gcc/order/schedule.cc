#include "plugins/gcc/order/schedule.h"

#include "plugins/gcc/gcc_rtl.h"

// clang-format off
#include "insn-attr.h"
#include "sched-int.h"
// clang-format on

#ifdef INSN_SCHEDULING

static network current_network;
static int (*stock_adjustment)(rtx_insn *, int);

static bool has_memory(const_rtx part)
{
    subrtx_iterator::array_type stack;
    FOR_EACH_SUBRTX (inner, stack, part, NONCONST)
        if (MEM_P(*inner))
            return true;
    return false;
}

static void read_pattern(const rtx_insn *instruction, int *inputs)
{
    const_rtx whole = PATTERN(instruction);
    const bool several = GET_CODE(whole) == PARALLEL;
    for (int i = 0; i < (several ? XVECLEN(whole, 0) : 1); i++) {
        const_rtx part = several ? XVECEXP(whole, 0, i) : whole;
        if (GET_CODE(part) != SET)
            continue;
        const machine_mode mode = GET_MODE(SET_DEST(part));
        inputs[SCHEDULE_LOAD] |= has_memory(SET_SRC(part));
        inputs[SCHEDULE_STORE] |= MEM_P(SET_DEST(part));
        inputs[SCHEDULE_FLOAT] |= SCALAR_FLOAT_MODE_P(mode) || VECTOR_MODE_P(mode);
        inputs[SCHEDULE_PRESSURE] += REG_P(SET_DEST(part)) && GET_MODE_CLASS(mode) != MODE_CC &&
                                     !reg_overlap_mentioned_p(SET_DEST(part), SET_SRC(part));
    }
    for (rtx note = REG_NOTES(instruction); note; note = XEXP(note, 1))
        inputs[SCHEDULE_PRESSURE] -= REG_NOTE_KIND(note) == REG_DEAD;
}

// Debug instructions must not count, or -g would change the code.
static void read_dependences(rtx_insn *instruction, int *inputs)
{
    sd_iterator_def position;
    dep_t dependence;
    FOR_EACH_DEP(instruction, SD_LIST_FORW, position, dependence)
    {
        const rtx_insn *const user = DEP_CON(dependence);
        if (!NONDEBUG_INSN_P(user) || DEP_TYPE(dependence) != REG_DEP_TRUE)
            continue;
        int user_inputs[SCHEDULE_INPUTS] = {};
        read_pattern(user, user_inputs);
        inputs[SCHEDULE_DEPENDANTS]++;
        inputs[SCHEDULE_FEEDS_LOAD] |= user_inputs[SCHEDULE_LOAD];
        inputs[SCHEDULE_FEEDS_BRANCH] |= JUMP_P(user);
    }
    FOR_EACH_DEP(instruction, SD_LIST_RES_BACK, position, dependence)
    {
        inputs[SCHEDULE_DEPENDENCIES] +=
            NONDEBUG_INSN_P(DEP_PRO(dependence)) && DEP_TYPE(dependence) == REG_DEP_TRUE;
    }
}

// The scheduler calls this as an instruction becomes ready.
static int adjust_priority(rtx_insn *instruction, int priority)
{
    if (stock_adjustment)
        priority = stock_adjustment(instruction, priority);
    // The selective scheduler keeps its data elsewhere, and fusion has priorities of its own.
    if (current_network.count == 0 || !NONDEBUG_INSN_P(instruction) || sel_sched_p() ||
        sched_fusion)
        return priority;
    int inputs[SCHEDULE_INPUTS] = {};
    inputs[SCHEDULE_PATH] = priority;
    inputs[SCHEDULE_LATENCY] = insn_sched_cost(instruction);
    inputs[SCHEDULE_IN_LOOP] =
        BLOCK_FOR_INSN(instruction)->count > ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    read_pattern(instruction, inputs);
    read_dependences(instruction, inputs);
    return schedule_priority(&current_network, inputs);
}

void schedule_begin(network *wanted)
{
    if (!flag_schedule_insns && !flag_schedule_insns_after_reload)
        *wanted = {};
    current_network = *wanted;
    if (wanted->count > 0 && targetm.sched.adjust_priority != adjust_priority) {
        stock_adjustment = targetm.sched.adjust_priority;
        targetm.sched.adjust_priority = adjust_priority;
    }
}

#else

void schedule_begin(network *wanted)
{
    *wanted = {};
}

#endif
