/* The corpus programs. corpus.sh fetches, builds and runs each one, as its recipe says. This module
 * sets a program up in a folder of its own, and gives the measuring engine the commands for it. */
#ifndef MLCC_TRAIN_CORPUS_RECIPE_H
#define MLCC_TRAIN_CORPUS_RECIPE_H

#include "measure/engine.h"
#include "predict/model/speed_model.h"

/* The options of a build that is to be timed. They take as much as they can of the luck of code
 * placement out of the times. */
const char *recipe_speed_options(enum family family, enum base_level base);

struct recipe {
    /* Set by the caller. */
    const char *name;
    const char *work; /* absolute; the folder for all programs' downloads, inputs and builds */
    const char *compiler;
    const char *options; /* for CFLAGS and CXXFLAGS */

    /* Set by recipe_set_up(). */
    const char *shares; /* the library whose code it has in common with other programs, or NULL */
    struct measure_request request;
};

/* The names of all recipes. Both functions set the last error if they fail. */
bool recipe_list(struct strings *names);

/* Unpacks and configures the program afresh, and writes its input. Leaves `engine` ready for
 * baseline.h. The engine points into `recipe`, so neither may be moved afterwards. The program's
 * folder stays locked until this process ends. */
bool recipe_set_up(struct recipe *recipe, struct engine *engine);

/* Says whether later builds make a probe compile, as they do at first. Without one they take half
 * the time, but their records lack the ELF and IR features. */
void recipe_use_probes(struct recipe *recipe, bool use);

#endif
