/* A run's samples by function, each with the decision that it was built with. */
#ifndef MLCC_MEASURE_HOTSPOTS_H
#define MLCC_MEASURE_HOTSPOTS_H

#include "base/settings.h"
#include "cache/feedback/record.h"
#include "measure/run/samples.h"

struct hotspot {
    const char *file;               /* the program or library */
    const char *source;             /* its base name, if the symbol table gives it */
    struct strings sources_of_file; /* as `files` in `struct object` */
    /* Its name is NULL for code without a symbol, and its unit is NULL unless a build is known. */
    struct function_record function;
    const struct build_record *build;
};

struct hotspots {
    struct hotspot *items; /* the hottest first */
    size_t count;
};

/* Counts the samples by function, from the symbol tables of the files that they are in. */
struct hotspots hotspots_of(const struct samples *samples);

/* Finds in the feedback store the compile that each function came from, and fills in its unit,
 * decision and features. A compile does not count if its object has been overwritten since, or if
 * its code for the function has another size, or if the program does not name its source. */
void hotspots_find_builds(struct hotspots *hotspots, const struct settings *settings);

#endif
