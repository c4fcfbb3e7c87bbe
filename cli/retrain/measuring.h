/* What the subcommands that build corpus programs have in common. On an error, all functions but
 * measuring_keep() exit with a message. */
#ifndef MLCC_CLI_RETRAIN_MEASURING_H
#define MLCC_CLI_RETRAIN_MEASURING_H

#include "base/compiler/identity.h"
#include "cache/feedback/record.h"
#include "cli/cli.h"

/* Checks that each of `names` is a corpus program. Returns the programs to use when none is named:
 * all but those that are set aside for a final test. */
struct strings measuring_corpus(const struct strings *names);
/* Creates the folder of --work, or the default one in the cache, and returns its absolute path. */
const char *measuring_folder(const struct cli *cli);
/* The value of --objective, or NULL. It must be one of the words in `allowed`. */
const char *measuring_objective(const struct cli *cli, const char *allowed);

struct measuring_compiler {
    const char *program; /* the command to run */
    const char *name;    /* as in records */
    enum family family;
};

/* Finds and identifies the compiler of --compiler, or gcc. */
struct measuring_compiler measuring_compiler(const struct cli *cli);

/* Adds a record to NAME.feedback in `folder`, or to the feedback store at `store` if `folder` is
 * NULL. Sets the last error and returns false on failure. */
bool measuring_keep(const char *folder, const char *name, const char *store,
                    const struct record *record);

#endif
