/* HTML, as text. Whatever comes from a file or a name goes through html(). */
#ifndef MLCC_TOOLS_REPORT_PAGE_H
#define MLCC_TOOLS_REPORT_PAGE_H

#include "tools/output.h"

/* Safe between tags and in a quoted attribute. "" for NULL. */
const char *html(const char *string);

void page_open(struct text *page, const char *title);
void page_close(struct text *page);

/* A titled box, across the page or across half of it. */
enum section_width { HALF, WHOLE };
void section_open(struct text *page, const char *id, enum section_width width, const char *title);
/* Ends it with a remark, which is HTML. */
void section_close(struct text *page, const char *remark);

/* `headings` are separated by '|'. One that starts with '>' is over numbers. */
void table_open(struct text *page, const char *headings);
void table_close(struct text *page);

/* Members of an object; 0 and "" where they are missing or of another type. */
double number_at(const json_t *object, const char *key);
const char *string_at(const json_t *object, const char *key);

const char *date_text(int64_t seconds_since_1970);

#endif
