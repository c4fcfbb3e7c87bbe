/* Trials on a corpus program. The measuring engine builds and runs them, and this module turns what
 * it measures into feedback records. Functions that return false set the last error. */
#ifndef MLCC_TRAIN_CORPUS_CORPUS_TRIAL_H
#define MLCC_TRAIN_CORPUS_CORPUS_TRIAL_H

#include "train/corpus/recipe.h"

/* It may not be moved once it is open. */
struct corpus_program {
    /* Set by the caller. */
    struct recipe recipe;
    bool traces; /* whether a trial's records list the passes that each function's order ran */

    struct engine engine;
    /* All of its functions by unit and name, with those that the plain build inlines everywhere. */
    struct function_record *functions;
    size_t count;
    /* Has the functions with code of their own. It has samples only once it has been timed. */
    struct baseline_record baseline;
};

/* Sets the program up, makes its plain build and runs that once. */
bool corpus_program_open(struct corpus_program *program);

/* Runs the plain build in pairs with itself, and fills in the times and samples of the baseline. */
bool corpus_program_time(struct corpus_program *program, uint64_t pairs);

/* Whether a function of the baseline has enough of the samples to be timed in a few runs. */
bool corpus_program_is_hot(const struct corpus_program *program,
                           const struct function_record *function);

/* Starts zeroed, or with the fields that identify its record. */
struct corpus_trial {
    struct trial_record record;
    struct plan plan;
    struct build build;
};

/* Lists one of the program's functions in the trial, and gives it `choices` unless that is NULL.
 * Returns its entry in the record, which is valid until the next call. */
struct function_record *corpus_trial_add(struct corpus_trial *trial,
                                         const struct function_record *function,
                                         const struct choices *choices);

/* Builds the trial's plan. Fills in each function's size and code, and the choices that the plugin
 * applied to it, which can be fewer than the plan asked for. A build that fails is no error: the
 * record's outcome says so. */
bool corpus_trial_build(struct corpus_program *program, struct corpus_trial *trial);

/* Runs the trial that was built last in pairs with the plain build, and fills in the record's
 * times, samples and outcome. */
bool corpus_trial_time(struct corpus_program *program, struct corpus_trial *trial, uint64_t pairs);

#endif
