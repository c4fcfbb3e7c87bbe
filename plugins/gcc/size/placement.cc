// Carries out -fplace-blocks, for x86. It orders a function's basic blocks so that more of its
// jumps are short. A block that falls through to the next one stays before it, so no jump is added.
//
// A trace is a run of blocks of which each falls through to the next. The search takes each long
// jump in turn, tries its two traces next to each other, and keeps any order that is better.
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/size/jump_layout.h"

namespace
{

enum {
    // The most traces that move together.
    MOST_MOVED_TRACES = 3,
    // Limits the search, so that its time grows no faster than the function.
    STEPS_FOR_EACH_ITEM = 2000
};

class trace_search
{
  public:
    trace_search()
    {
        auto_vec<code_item> items;
        jump_layout_read(&items);
        find_traces();
        find_jumps(items);
        steps_left = static_cast<int64_t>(items.length()) * STEPS_FOR_EACH_ITEM;
    }

    // Returns whether it found an order with fewer bytes.
    bool improve()
    {
        const cost at_first = least = cost_of(order);
        for (bool changed = true; changed;) {
            changed = false;
            for (const jump &it : jumps)
                if (steps_left > 0 && !short_jump_reaches(address_of(it.from), address_of(it.to)))
                    changed |= bring_together(it.from.trace, it.to.trace);
        }
        return least.bytes < at_first.bytes;
    }

    // GCC may remove and renumber blocks when it goes into the mode in which they can move.
    void apply() const
    {
        auto_vec<basic_block> blocks;
        for (const int trace : order)
            for (basic_block at = heads[trace];
                 at != EXIT_BLOCK_PTR_FOR_FN(cfun) && trace_of[at->index] == trace;
                 at = at->next_bb)
                blocks.safe_push(at);
        cfg_layout_initialize(0);
        hash_set<basic_block> remaining;
        basic_block last;
        FOR_EACH_BB_FN (last, cfun)
            remaining.add(last);
        last = ENTRY_BLOCK_PTR_FOR_FN(cfun)->next_bb;
        remaining.remove(last);
        for (basic_block block : blocks) {
            if (remaining.contains(block)) {
                last->aux = block;
                last = block;
            }
        }
        cfg_layout_finalize();
    }

  private:
    struct position {
        int trace, offset;
    };

    struct jump {
        position from, to;
        int extra_bytes; // if it is long
        bool can_vanish; // it ends its trace, and goes to the start of another
    };

    // The distance breaks ties, so that traces can approach each other in several moves.
    struct cost {
        int bytes;
        int64_t distance;

        bool operator<(const cost &other) const
        {
            return bytes != other.bytes ? bytes < other.bytes : distance < other.distance;
        }
    };

    void find_traces()
    {
        trace_of.safe_grow_cleared(last_basic_block_for_fn(cfun));
        basic_block block;
        FOR_EACH_BB_FN (block, cfun) {
            if (heads.is_empty() || !find_fallthru_edge(block->preds)) {
                order.safe_push(static_cast<int>(heads.length()));
                heads.safe_push(block);
            }
            trace_of[block->index] = order.last();
        }
    }

    // Only the labels of jump tables lie outside the blocks.
    void find_jumps(const vec<code_item> &items)
    {
        auto_vec<position> positions;
        lengths.safe_grow_cleared(heads.length());
        starts.safe_grow_cleared(heads.length());
        for (const code_item &it : items) {
            const_basic_block block = BLOCK_FOR_INSN(it.instruction);
            const int trace = block ? trace_of[block->index] : 0;
            positions.safe_push({trace, lengths[trace]});
            lengths[trace] += it.bytes;
        }
        for (unsigned i = 0; i < items.length(); i++) {
            const code_item &it = items[i];
            if (it.target >= 0 && positions[i].trace != positions[it.target].trace)
                jumps.safe_push({positions[i], positions[it.target],
                                 long_jump_bytes(it.instruction) - SHORT_JUMP_BYTES,
                                 simplejump_p(it.instruction) && positions[it.target].offset == 0});
        }
    }

    int address_of(position at) const
    {
        return starts[at.trace] + at.offset;
    }

    // It leaves `starts` as they are for that order.
    cost cost_of(const vec<int> &traces)
    {
        steps_left -= traces.length() + jumps.length();
        int address = 0;
        for (const int trace : traces) {
            starts[trace] = address;
            address += lengths[trace];
        }
        cost total = {0, 0};
        for (const jump &it : jumps) {
            const int from = address_of(it.from), to = address_of(it.to);
            if (!short_jump_reaches(from, to))
                total = {total.bytes + it.extra_bytes, total.distance + abs(to - from)};
            else if (it.can_vanish && to == starts[it.from.trace] + lengths[it.from.trace])
                total.bytes -= SHORT_JUMP_BYTES;
        }
        return total;
    }

    // Tries `count` traces from the place `first` at the place `before` instead. The function's
    // entry stays at the start.
    void try_move(int first, int count, int before, vec<int> *best)
    {
        const int all = static_cast<int>(order.length());
        if (first < 1 || before < 1 || first + count > all || before > all ||
            IN_RANGE(before, first, first + count))
            return;
        trial.truncate(0);
        for (int i = 0; i <= all; i++) {
            for (int moved = first; i == before && moved < first + count; moved++)
                trial.safe_push(order[moved]);
            if (i < all && !IN_RANGE(i, first, first + count - 1))
                trial.safe_push(order[i]);
        }
        const cost of_trial = cost_of(trial);
        if (of_trial < least) {
            least = of_trial;
            best->truncate(0);
            best->safe_splice(trial);
        }
    }

    int place_of(int trace) const
    {
        int place = 0;
        while (order[place] != trace)
            place++;
        return place;
    }

    // Returns whether the order changed.
    bool bring_together(int one, int other)
    {
        auto_vec<int> best;
        const int places[] = {place_of(one), place_of(other)};
        for (const int moved : {0, 1})
            for (int count = 1; count <= MOST_MOVED_TRACES; count++)
                for (const int gap : {0, 1}) {
                    try_move(places[moved], count, places[1 - moved] + 1 + gap, &best);
                    try_move(places[moved] + 1 - count, count, places[1 - moved] - gap, &best);
                }
        for (unsigned i = 0; i < best.length(); i++)
            order[i] = best[i];
        cost_of(order);
        return !best.is_empty();
    }

    auto_vec<basic_block> heads;   // by trace
    auto_vec<int> lengths, starts; // by trace, in bytes
    auto_vec<int> trace_of;        // by the index of a block
    auto_vec<int> order, trial;
    auto_vec<jump> jumps; // those from one trace to another
    cost least = {0, 0};  // of `order`
    int64_t steps_left;
};

} // namespace

static bool place_blocks()
{
    if (!jump_layout_is_known())
        return false;
    trace_search search;
    if (!search.improve())
        return false;
    search.apply();
    return true;
}

// It runs right after GCC's own reordering of blocks.
static const own_pass place_blocks_pass(KNOB_PLACE_BLOCKS, ir_kind::rtl, "*leaf_regs",
                                        place_blocks);
