/* Finds the sources of a build that has a folder of its own, from what CMake, Meson or Automake
 * left in that folder. Results live in the arena. */
#ifndef MLCC_BASE_FILES_BUILD_FOLDER_H
#define MLCC_BASE_FILES_BUILD_FOLDER_H

#include <stdbool.h>

struct build_folder {
    const char *top;     /* of the build folder */
    const char *sources; /* the top of the sources that it builds; resolved */
};

/* Whether the absolute `directory` is such a folder, or lies below one. */
bool build_folder_find(const char *directory, struct build_folder *found);

#endif
