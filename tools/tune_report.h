/* How a tune ended, on stdout. */
#ifndef MLCC_TOOLS_TUNE_REPORT_H
#define MLCC_TOOLS_TUNE_REPORT_H

#include "learn/tune/tune.h"

void tune_print_text(const struct tune_result *result);
void tune_print_json(const struct tune_result *result, const char *strategy);

#endif
