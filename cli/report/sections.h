/* The report's sections. Each function appends to `page`. `tune` and `run` are the project's latest
 * summaries. A section with nothing to show says how to get it, or is left out, and files that
 * cannot be read are named in `problems`. */
#ifndef MLCC_CLI_REPORT_SECTIONS_H
#define MLCC_CLI_REPORT_SECTIONS_H

#include "cli/summary.h"

/* functions.c */
void report_time(struct text *page, struct summary tune, struct summary run);
void report_functions(struct text *page, struct summary tune, struct summary run);

/* search.c */
void report_result(struct text *page, struct summary tune);
void report_stages(struct text *page, struct summary tune);
void report_progress(struct text *page, struct summary tune);
void report_frontier(struct text *page, struct summary tune);

/* profile.c */
void report_profile(struct text *page, const struct project *project, struct summary made);

/* links.c */
void report_links(struct text *page, const struct project *project);

/* model.c */
void report_features(struct text *page, const struct project *project, struct strings *problems);
void report_history(struct text *page, const struct project *project, struct strings *problems);

#endif
