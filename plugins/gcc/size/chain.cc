// Carries out -fchain-branches, for x86. A long jump becomes a short one to a nearby jump that goes
// on to the same label.
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/size/jump_layout.h"

namespace
{

enum {
    // Each link of a chain costs time, so a jump reaches its label through at most so many others.
    MOST_LINKS = 3,
    // Shorter code brings more jumps within reach, but later rounds find little.
    MOST_CHAINING_ROUNDS = 3
};

class branch_chains
{
  public:
    branch_chains()
    {
        jump_layout_read(&items);
        links_before.safe_grow_cleared(items.length());
    }

    // Unconditional jumps go first, since any other jump can then use the ones that stay long.
    bool run()
    {
        bool any = false;
        for (int round = 0; round < MOST_CHAINING_ROUNDS; round++) {
            const bool linked_unconditional = link_long_jumps(true);
            if (!link_long_jumps(false) && !linked_unconditional)
                break;
            any = true;
            jump_layout_update(&items);
        }
        for (const code_item &it : items)
            if (is_linked(it))
                redirect_jump(as_a<rtx_jump_insn *>(it.instruction),
                              label_before(items[it.target].instruction), 0);
        return any;
    }

  private:
    bool is_linked(const code_item &item) const
    {
        return item.target >= 0 && !LABEL_P(items[item.target].instruction);
    }

    // A jump leaves the flags as they are, so another with the same condition is taken too.
    static bool goes_on(const code_item &jump, const code_item &other)
    {
        return other.target >= 0 && JUMP_LABEL(other.instruction) == JUMP_LABEL(jump.instruction) &&
               (simplejump_p(other.instruction) ||
                rtx_equal_p(PATTERN(other.instruction), PATTERN(jump.instruction)));
    }

    // The number of links after the jump `from`, or too many if they lead to `avoided`.
    int links_after(int from, int avoided) const
    {
        int links = 0;
        for (; from != avoided && is_linked(items[from]); from = items[from].target)
            links++;
        return from == avoided ? MOST_LINKS : links;
    }

    // Of the jumps that this one can go through, the one with the fewest links after it; or -1.
    int best_link(int index) const
    {
        const code_item &jump = items[index];
        int best = -1, fewest = MOST_LINKS - links_before[index];
        for (const int step : {-1, 1}) {
            for (int i = index + step; i >= 0 && i < static_cast<int>(items.length()) &&
                                       short_jump_reaches(jump.address, items[i].address);
                 i += step) {
                if (goes_on(jump, items[i]) && links_after(i, index) < fewest) {
                    best = i;
                    fewest = links_after(i, index);
                }
            }
        }
        return best;
    }

    bool link_long_jumps(bool unconditional)
    {
        bool any = false;
        for (int index = 0; index < static_cast<int>(items.length()); index++) {
            code_item &jump = items[index];
            if (jump.target < 0 || is_linked(jump) || jump.bytes == SHORT_JUMP_BYTES ||
                static_cast<bool>(simplejump_p(jump.instruction)) != unconditional)
                continue;
            const int link = best_link(index);
            if (link < 0)
                continue;
            jump.target = link;
            for (int at = index; is_linked(items[at]); at = items[at].target) {
                int &of_next = links_before[items[at].target];
                of_next = MAX(of_next, links_before[at] + 1);
            }
            any = true;
        }
        return any;
    }

    static rtx label_before(rtx_insn *instruction)
    {
        rtx_insn *const before = PREV_INSN(instruction);
        return LABEL_P(before) ? before : emit_label_before(gen_label_rtx(), instruction);
    }

    auto_vec<code_item> items;
    auto_vec<int> links_before; // for each item, on the longest chain that leads to it
};

} // namespace

static bool chain_branches()
{
    return jump_layout_is_known() && branch_chains().run();
}

// No instruction may change after it.
static const own_pass chain_branches_pass(KNOB_CHAIN_BRANCHES, ir_kind::rtl, "shorten",
                                          chain_branches);
