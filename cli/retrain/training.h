/* The options that the subcommands which train have in common. Each function exits with a message
 * on a bad value. */
#ifndef MLCC_CLI_RETRAIN_TRAINING_H
#define MLCC_CLI_RETRAIN_TRAINING_H

#include "cli/cli.h"
#include "train/learners/train.h"

/* clang-format off */
#define TRAINING_DATA_OPTIONS \
    {"data", "FOLDER", "read these .feedback files instead of the bundled ones"}, \
    {"exclude", "PROGRAM", "leave out a program and those that share its code; may be repeated"}
#define TRAINING_SEED_OPTION {"seed", "N", "for the learners' random choices (0)"}
#define TRAINING_OBJECTIVE_OPTION \
    {"objective", "NAME", \
     "use the trials for balanced (over -O2; the default) or for speed (over -O3)"}
#define TRAINING_COMPILER_OPTION {"compiler", "FAMILY", "gcc or clang (gcc)"}
/* clang-format on */

/* The bundled measurements, or those of --data. */
struct dataset training_read_base(const struct cli *cli);
/* Warns of what could not be read, and returns a copy without the programs of --exclude. */
struct dataset training_usable(const struct cli *cli, const struct dataset *dataset);
/* Returns the training data for the family of --compiler: the base measurements, with the local
 * feedback unless there is --data, and without the programs of --exclude. */
struct training_data training_data_load(const struct cli *cli);

/* Returns the learner of --learner, or NULL if that is absent. */
const struct learner *training_learner(const struct cli *cli);

/* The usable records of --data, or else of the bundled measurements and the user's own. */
struct dataset training_read_all(const struct cli *cli);

#endif
