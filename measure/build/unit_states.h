/* Keeps track of what each object in the workspace was built with, so that a build compiles only
 * the units that it must. */
#ifndef MLCC_MEASURE_BUILD_UNIT_STATES_H
#define MLCC_MEASURE_BUILD_UNIT_STATES_H

#include "measure/build/program.h"

/* All zeros for an object of the plain build. */
struct unit_state {
    struct hash key;      /* of all its decisions */
    struct hash file_key; /* of those for it as a whole */
    struct hash hot; /* of the functions that a partial build optimised; zero for a whole one */
};

/* What a build asks of the units. */
struct unit_demands {
    bool relink;                  /* the programs must be linked again, even if no unit is due */
    const struct hash *keys;      /* for each unit, as in its state */
    const struct hash *file_keys; /* the same; NULL if they are unknown */
    struct hash hot;
    /* For each unit, whether the link can give its functions their choices. May be NULL. */
    const bool *left_to_link;
};

/* Whether the unit with that index must be compiled. Sets `relink` if it need not only because the
 * link does its work. */
bool unit_is_due(const struct unit_state *state, const struct unit_demands *demands, size_t unit,
                 bool *relink);

/* The state after such a compile. */
struct unit_state unit_state_after(const struct unit_demands *demands, size_t unit);

/* Stands for an object that must be compiled again, whatever the next build asks of it. */
extern const struct unit_state unit_state_unknown;

#endif
