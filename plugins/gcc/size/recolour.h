// Finds the registers for a function's values that save most bytes. This is graph colouring: the
// search starts from the register allocator's result, and every step keeps the colouring valid.
#ifndef MLCC_PLUGINS_GCC_SIZE_RECOLOUR_H
#define MLCC_PLUGINS_GCC_SIZE_RECOLOUR_H

#include "plugins/gcc/size/encodings.h"

class colouring
{
  public:
    colouring() = default;
    colouring(const colouring &) = delete;
    ~colouring();

    // Returns the number of the new value. `allowed` need not have its present register.
    unsigned add_value(unsigned present, register_mask allowed);
    // From now on `value` does not move into the register of `other`. Call it both ways round.
    void add_conflict(unsigned value, unsigned other);
    // `values` has the number of the value in each of the saving's operands.
    void add_saving(const saving &of_instruction, const unsigned *values);
    // Keeps a value in the register that it had at the start.
    void pin(unsigned value);

    // Searches from the start, with the same result each time. Returns whether it saved a byte.
    bool improve();
    unsigned register_of(unsigned value) const;

  private:
    struct node {
        unsigned first, present, best; // registers
        register_mask allowed;
        vec<unsigned> conflicts, savings;
        unsigned seen; // the latest step that took it into `moving`
    };
    struct term {
        int bytes;
        bool tied;
        unsigned count;
        unsigned values[saving::MOST_OPERANDS];
        register_mask registers[saving::MOST_OPERANDS];
        unsigned seen; // the latest step that took it into `touched`
    };

    unsigned random_below(unsigned limit);
    unsigned propose_register(const node &value);
    bool collect_exchange(unsigned value, unsigned other_register);
    void exchange(unsigned one_register, unsigned other_register);
    int bytes_saved_by_touched() const;
    unsigned count_displaced_among_moving() const;
    void undo_needless_moves();

    auto_vec<node> nodes;
    auto_vec<term> terms;
    auto_vec<unsigned> moving, touched; // the values of a step, and their terms
    unsigned step = 0;
    uint64_t random_state = 0;
};

#endif
