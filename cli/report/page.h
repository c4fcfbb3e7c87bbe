/* Writes the report's HTML by appending to `page`. Any string that comes from a file or a name must
 * go through html(). Returned strings are in the arena. */
#ifndef MLCC_CLI_REPORT_PAGE_H
#define MLCC_CLI_REPORT_PAGE_H

#include "cli/output.h"

/* Escapes a string for use between tags or in a quoted attribute. Returns "" for NULL. */
const char *html(const char *string);

/* These write the document's head, with its style sheet, and its end. */
void page_open(struct text *page, const char *title);
void page_close(struct text *page);

/* A section is a titled box, across the page or across half of it. */
enum section_width { HALF, WHOLE };
void section_open(struct text *page, const char *id, enum section_width width, const char *title);
/* Ends the section with a paragraph. `remark` is HTML, and is not escaped. */
void section_close(struct text *page, const char *remark);

/* `headings` are separated by '|'. One that starts with '>' is right-aligned, for a column of
 * numbers. */
void table_open(struct text *page, const char *headings);
void table_close(struct text *page);

/* These return a member of a JSON object, or 0 and "" if it is missing or of another type. */
double number_at(const json_t *object, const char *key);
const char *string_at(const json_t *object, const char *key);

/* Formats a time as "2024-01-31 23:59 UTC". */
const char *date_text(int64_t seconds_since_1970);

#endif
