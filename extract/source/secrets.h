/* Recognises code that may handle secrets, such as keys, from its tokens. Constant-time code has no
 * mark of its own, but its authors use the same few idioms and words. See docs/safety.md. */
#ifndef MLCC_EXTRACT_SOURCE_SECRETS_H
#define MLCC_EXTRACT_SOURCE_SECRETS_H

#include "extract/source/definitions.h"

/* Returns the first sign that the definition shows, as a clause such as "it has a value barrier";
 * or NULL. */
const char *secrets_sign(const struct definition *definition);

#endif
