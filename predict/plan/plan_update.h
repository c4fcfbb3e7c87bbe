/* Writes a tune's result into the user's plan file. The tune owns the lines that end in a valid
 * @checksum, and the `version`, `compiler` and `options` lines. Everything else in the file is the
 * user's. */
#ifndef MLCC_PREDICT_PLAN_PLAN_UPDATE_H
#define MLCC_PREDICT_PLAN_PLAN_UPDATE_H

#include "predict/plan/plan.h"

/* Whether plan_update() may write to `path`. A symbolic link is written through, but only to a file
 * that exists in the link's own folder or below it, because a cloned project can hold a link that
 * leads anywhere. If not, the last error gives the cause and the cure. */
bool plan_can_update(const char *path);

/* Returns `old`, the text of a plan file, with the tune's lines replaced by those of `tuned`, which
 * it sorts. The user's pins, comments, blank lines and mistakes stay where they are. The pins in
 * `tuned` are ignored, since the user may have changed them in the file since the tune read it. */
struct text plan_merge(const struct text *old, struct plan *tuned);

/* Reads the file at `path` if there is one, and atomically replaces it by what plan_merge() makes
 * of it, with the same permissions. */
bool plan_update(const char *path, struct plan *tuned);

#endif
