/* The options that the subcommands which build corpus programs have in common. Each function fails
 * with a message. */
#ifndef MLCC_TOOLS_RETRAIN_MEASURING_H
#define MLCC_TOOLS_RETRAIN_MEASURING_H

#include "base/compiler/identity.h"
#include "cache/record.h"
#include "tools/cli.h"

/* All of the corpus, which must have each of the names. */
struct strings measuring_corpus(const struct strings *names);
/* --work, made and absolute. */
const char *measuring_folder(const struct cli *cli);
/* --objective. */
bool measuring_is_for_size(const struct cli *cli);

struct measuring_compiler {
    const char *program;
    const char *name; /* as in records */
    enum family family;
};

struct measuring_compiler measuring_compiler(const struct cli *cli);

/* Adds a record to NAME.feedback in `folder`, or to the store if that is NULL. This one returns. */
bool measuring_keep(const char *folder, const char *name, const char *store,
                    const struct record *record);

#endif
