/* Sentences on a tune's result, which the terminal and the HTML report share. Each takes the result
 * as JSON, from tune_to_json(). A summary that an earlier release wrote lacks some keys. */
#ifndef MLCC_CLI_TUNE_WORDS_H
#define MLCC_CLI_TUNE_WORDS_H

#include "cli/output.h"

/* For a tune that wrote no plan: the kind of cause, the reason, and what to do next. */
struct strings tune_words_on_no_win(const json_t *result);

/* What the verdict was measured by, how much of the program ran, and what the plan requires. */
struct strings tune_words_on_verdict(const json_t *result);

#endif
