/* A tune's result, for a person and for a program. */
#ifndef MLCC_CLI_TUNE_REPORT_H
#define MLCC_CLI_TUNE_REPORT_H

#include "cli/output.h"
#include "tune/tune.h"

/* Prints the tables of stages and functions, the timing method and the result, on stdout. */
void tune_print_text(const struct tune_result *result, const json_t *summary);

/* `strategy` is the search strategy's name. The caller owns the returned reference. */
json_t *tune_to_json(const struct tune_result *result, const char *strategy);

#endif
