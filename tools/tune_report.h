/* A tune's result, for a person and for a program. */
#ifndef MLCC_TOOLS_TUNE_REPORT_H
#define MLCC_TOOLS_TUNE_REPORT_H

#include "tools/output.h"
#include "tune/tune.h"

void tune_print_text(const struct tune_result *result);
json_t *tune_to_json(const struct tune_result *result, const char *strategy);

#endif
