#include "train/evolve/evolution.h"

const char *evolution_options(const struct evolution *evolution)
{
    if (!evolution->for_size)
        return recipe_speed_options(evolution->family, BASE_O2);
    return evolution->family == FAMILY_GCC ? "-Os" : "-Oz";
}

struct recipe evolution_recipe(const struct evolution *evolution, const char *name)
{
    return (struct recipe){.name = name,
                           .work = evolution->work,
                           .compiler = evolution->compiler,
                           .options = evolution_options(evolution)};
}
