/* `mlcc explain` for a program or a shared library. */
#ifndef MLCC_CLI_EXPLAIN_LINK_H
#define MLCC_CLI_EXPLAIN_LINK_H

#include "cache/feedback/record.h"
#include "cli/output.h"

/* `stale` says why the record may no longer describe the output, or is NULL. */
void explain_link(const struct link_record *record, const char *stale, bool as_json);
json_t *link_to_json(const struct link_record *record, const char *stale);

#endif
