// Simulated annealing over Kempe chains. A step moves one value to another register. The values
// there that conflict with it move to its old register, those that conflict with them move the
// other way, and so on. All arithmetic is on integers, so that every machine finds the same result.
#include "plugins/gcc/size/recolour.h"

enum {
    STEPS_PER_VALUE = 100,
    MOST_STEPS = 200000,
    MOST_MOVING = 40,
    // In 256ths: at the start, the chance to accept a step that loses one byte. It falls to none.
    FIRST_CHANCE = 90,
};

colouring::~colouring()
{
    for (node &it : nodes) {
        it.conflicts.release();
        it.savings.release();
    }
}

unsigned colouring::add_value(unsigned present, register_mask allowed)
{
    nodes.safe_push({present, present, present, allowed | mask_of(present), vNULL, vNULL, 0});
    return nodes.length() - 1;
}

void colouring::add_conflict(unsigned value, unsigned other)
{
    nodes[value].conflicts.safe_push(other);
}

void colouring::add_saving(const saving &of_instruction, const unsigned *values)
{
    term added = {of_instruction.bytes, of_instruction.tied, of_instruction.count, {}, {}, 0};
    for (unsigned i = 0; i < added.count; i++) {
        added.values[i] = values[i];
        added.registers[i] = of_instruction.registers[i];
        nodes[values[i]].savings.safe_push(terms.length());
    }
    terms.safe_push(added);
}

void colouring::pin(unsigned value)
{
    nodes[value].allowed = mask_of(nodes[value].first);
}

unsigned colouring::register_of(unsigned value) const
{
    return nodes[value].best;
}

// Knuth's linear congruential generator for MMIX.
unsigned colouring::random_below(unsigned limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<unsigned>((random_state >> 32) * limit >> 32);
}

// One of the value's other registers, at random. It must have one.
unsigned colouring::propose_register(const node &value)
{
    register_mask others = value.allowed & ~mask_of(value.present);
    for (unsigned skipped = random_below(popcount_hwi(others)); skipped > 0; skipped--)
        others &= others - 1;
    return ctz_hwi(others);
}

// Fills `moving` and `touched`. Returns false if some value cannot move, or too many would have to.
bool colouring::collect_exchange(unsigned value, unsigned other_register)
{
    const unsigned one_register = nodes[value].present;
    step++;
    moving.truncate(0);
    moving.safe_push(value);
    nodes[value].seen = step;
    for (unsigned i = 0; i < moving.length(); i++) {
        const node &it = nodes[moving[i]];
        const unsigned target = it.present == one_register ? other_register : one_register;
        for (const unsigned neighbour : it.conflicts) {
            node &displaced = nodes[neighbour];
            if (displaced.present != target || displaced.seen == step)
                continue;
            if (!(displaced.allowed & mask_of(it.present)) || moving.length() == MOST_MOVING)
                return false;
            displaced.seen = step;
            moving.safe_push(neighbour);
        }
    }
    touched.truncate(0);
    for (const unsigned moved : moving) {
        for (const unsigned number : nodes[moved].savings) {
            if (terms[number].seen != step)
                touched.safe_push(number);
            terms[number].seen = step;
        }
    }
    return true;
}

void colouring::exchange(unsigned one_register, unsigned other_register)
{
    for (const unsigned moved : moving)
        nodes[moved].present = nodes[moved].present == one_register ? other_register : one_register;
}

int colouring::bytes_saved_by_touched() const
{
    int bytes = 0;
    for (const unsigned number : touched) {
        const term &it = terms[number];
        bool holds = !it.tied || nodes[it.values[0]].present == nodes[it.values[1]].present;
        for (unsigned i = 0; holds && i < it.count; i++)
            holds = it.registers[i] & mask_of(nodes[it.values[i]].present);
        bytes += holds ? it.bytes : 0;
    }
    return bytes;
}

unsigned colouring::count_displaced_among_moving() const
{
    unsigned count = 0;
    for (const unsigned moved : moving)
        count += nodes[moved].present != nodes[moved].first;
    return count;
}

// Annealing leaves many values in other registers for no gain. With those back in their first ones,
// instructions that were equal are equal again, and can be outlined. Each step that is kept saves
// bytes or leaves fewer values displaced, so the loop ends.
void colouring::undo_needless_moves()
{
    for (node &it : nodes)
        it.present = it.best;
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned value = 0; value < nodes.length(); value++) {
            const unsigned from = nodes[value].present;
            const unsigned to = nodes[value].first;
            if (from == to || !collect_exchange(value, to))
                continue;
            const int before = bytes_saved_by_touched();
            const unsigned displaced = count_displaced_among_moving();
            exchange(from, to);
            const int gain = bytes_saved_by_touched() - before;
            if (gain > 0 || (gain == 0 && count_displaced_among_moving() < displaced))
                changed = true;
            else
                exchange(from, to);
        }
    }
    for (node &it : nodes)
        it.best = it.present;
}

bool colouring::improve()
{
    auto_vec<unsigned> movable;
    for (unsigned i = 0; i < nodes.length(); i++) {
        nodes[i].present = nodes[i].best = nodes[i].first;
        if (popcount_hwi(nodes[i].allowed) > 1)
            movable.safe_push(i);
    }
    random_state = 0;
    const unsigned steps = MIN(STEPS_PER_VALUE * movable.length(), +MOST_STEPS);
    int saved = 0;
    int most_saved = 0;
    for (unsigned left = steps; left > 0; left--) {
        const unsigned value = movable[random_below(movable.length())];
        const unsigned from = nodes[value].present;
        const unsigned to = propose_register(nodes[value]);
        if (!collect_exchange(value, to))
            continue;
        const int before = bytes_saved_by_touched();
        exchange(from, to);
        const int gain = bytes_saved_by_touched() - before;
        bool accepted = true;
        for (int lost = gain; accepted && lost < 0; lost++)
            accepted = random_below(256) < uint64_t{FIRST_CHANCE} * left / steps;
        if (!accepted) {
            exchange(from, to);
            continue;
        }
        saved += gain;
        if (saved > most_saved) {
            most_saved = saved;
            for (const unsigned i : movable)
                nodes[i].best = nodes[i].present;
        }
    }
    undo_needless_moves();
    return most_saved > 0;
}
