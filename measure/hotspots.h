/* A run's samples by function, each with the decision that it was built with. */
#ifndef MLCC_MEASURE_HOTSPOTS_H
#define MLCC_MEASURE_HOTSPOTS_H

#include "base/settings.h"
#include "cache/record.h"
#include "measure/run/samples.h"

struct hotspot {
    const char *file;   /* the program or library */
    const char *source; /* its base name, if the symbol table gives it */
    /* Its name is NULL for code without a symbol, and its unit is NULL unless a build is known. */
    struct function_record function;
    const struct build_record *build;
};

struct hotspots {
    struct hotspot *items; /* the hottest first */
    size_t count;
};

struct hotspots hotspots_of(const struct samples *samples);

/* Looks for the compile that each function came from. One that has been overwritten since, or whose
 * code has another size, is not it. */
void hotspots_find_builds(struct hotspots *hotspots, const struct settings *settings);

#endif
