#include "predict/plan/plan_update.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/keyvalue.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum line_kind {
    LINE_USER,    /* a pin, a comment, a blank line or a mistake */
    LINE_VERSION, /* the other header lines follow it */
    LINE_HEADER,  /* `compiler`, `options` or `requires` */
    LINE_TUNED,
};

struct line {
    const char *text;
    enum line_kind kind;
    const struct decision *entry; /* NULL unless it holds a decision */
    unsigned version;             /* what a LINE_VERSION says */
    const char *comment;          /* at its end, or NULL */
};

struct merge {
    const struct plan *tuned;
    size_t next; /* the first of its entries that is still to be written */
    struct text text;
};

bool plan_can_update(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode))
        return true;
    const char *const target = path_resolve(path);
    const char *const folder = path_resolve(path_directory(path));
    return (target && folder && path_is_within(target, folder)) ||
           error_set("'%s' is a symbolic link to a file that %s, and a tune does not write through "
                     "such a link; replace it by a plain file",
                     path, target ? "is outside the project" : "does not exist");
}

static struct line read_line(char *text)
{
    struct line line = {.text = text};
    const struct text alone = {.data = text, .length = strlen(text)};
    struct keyvalue *pair;
    struct plan plan;
    if (keyvalue_parse(&alone, &pair) == 0 || !plan_parse(&alone, "", &plan))
        return line;
    line.comment = pair->comment;
    line.version = plan.version;
    line.entry = plan.count > 0 ? plan.entries : NULL;
    if (line.entry)
        line.kind = line.entry->tuned_for ? LINE_TUNED : LINE_USER;
    else
        line.kind = strcasecmp(pair->key, "version") == 0 ? LINE_VERSION : LINE_HEADER;
    return line;
}

static size_t read_lines(const struct text *old, struct line **lines)
{
    size_t count = 0;
    for (char *rest = keyvalue_normalise(old); rest && *rest;) {
        const struct line line = read_line(strsep(&rest, "\n"));
        *ARENA_PUSH(*lines, count) = line;
    }
    return count;
}

/* Writes the tuned entries that sort before `limit`, or all that are left if it is NULL. */
static void write_entries_before(struct merge *merge, const struct decision *limit)
{
    for (; merge->next < merge->tuned->count; merge->next++) {
        const struct decision *const entry = &merge->tuned->entries[merge->next];
        if (limit && decision_compare(entry, limit) >= 0)
            return;
        if (entry->tuned_for) {
            plan_format_line(entry, &merge->text);
            text_add(&merge->text, "\n");
        }
    }
}

/* Writes the new line for the same code if there is one, and the old line's comment either way. */
static void replace_line(struct merge *merge, const struct line *line)
{
    const struct plan *const tuned = merge->tuned;
    const bool renewed = line->entry && merge->next < tuned->count &&
                         decision_compare(&tuned->entries[merge->next], line->entry) == 0;
    if (renewed)
        plan_format_line(&tuned->entries[merge->next++], &merge->text);
    if (line->comment)
        text_format(&merge->text, "%s%s", renewed ? " " : "", line->comment);
    if (renewed || line->comment)
        text_add(&merge->text, "\n");
}

/* The entry that the comments from `first` on stand above, if it is a tuned one. New lines go in
 * front of such comments, so that they stay with their line. */
static const struct decision *tuned_entry_below(const struct line *first, const struct line *end)
{
    while (first < end && first->text[strspn(first->text, " \t")] == '#')
        first++;
    return first < end && first->kind == LINE_TUNED ? first->entry : NULL;
}

/* Writes the `version` line, with a comment that may be NULL, and the other header lines. */
static void write_header(struct merge *merge, const char *comment)
{
    struct plan tuned = *merge->tuned;
    const char *const version = plan_format_header(&tuned).data;
    const int length = (int)strcspn(version, "\n");
    text_format(&merge->text, "%.*s%s%s%s", length, version, comment ? " " : "",
                comment ? comment : "", version + length);
}

/* A tune of version 1 wrote "*:* = none" with no checksum. Makes that line the tune's, unless
 * `tuned` still needs it. */
static void claim_catch_all(struct line *lines, size_t count, const struct plan *tuned)
{
    bool by_old_tune = false;
    bool has_options = false;
    for (size_t i = 0; i < count; i++) {
        by_old_tune |= lines[i].version == 1;
        has_options |= lines[i].kind == LINE_HEADER;
    }
    for (size_t i = 0; by_old_tune && has_options && !plan_find(tuned, "*", "*") && i < count; i++)
        if (lines[i].entry && decision_is_catch_all(lines[i].entry))
            lines[i] = (struct line){.kind = LINE_HEADER, .text = "", .comment = lines[i].comment};
}

static struct text with_carriage_returns(const struct text *text)
{
    struct text result = {0};
    for (const char *at = text->data; *at; at++) {
        if (*at == '\n')
            text_add(&result, "\r");
        text_append(&result, at, 1);
    }
    return result;
}

struct text plan_merge(const struct text *old, struct plan *tuned)
{
    const struct text afresh = plan_format(tuned);
    struct line *lines = NULL;
    const size_t count = read_lines(old, &lines);
    if (count == 0)
        return afresh;
    claim_catch_all(lines, count, tuned);
    size_t version = count;
    for (size_t i = count; i-- > 0;)
        version = lines[i].kind == LINE_VERSION ? i : version;
    struct merge merge = {.tuned = tuned};
    for (size_t i = 0; i < count; i++) {
        const struct decision *const below = tuned_entry_below(&lines[i], lines + count);
        if (below)
            write_entries_before(&merge, below);
        if (i == version)
            write_header(&merge, lines[i].comment);
        else if (lines[i].kind == LINE_USER)
            text_format(&merge.text, "%s\n", lines[i].text);
        else
            replace_line(&merge, &lines[i]);
    }
    if (version == count)
        write_header(&merge, NULL);
    write_entries_before(&merge, NULL);
    return strstr(old->data, "\r\n") ? with_carriage_returns(&merge.text) : merge.text;
}

bool plan_update(const char *path, struct plan *tuned)
{
    if (!plan_can_update(path))
        return false;
    const char *const existing = path_resolve(path);
    struct text old = {0};
    struct stat status;
    if (!existing)
        return plan_save(tuned, path);
    if (!file_read(existing, &old) || stat(existing, &status) != 0)
        return false;
    const struct text text = plan_merge(&old, tuned);
    return file_publish(existing, text.data, text.length) &&
           (chmod(existing, status.st_mode & 07777) == 0 || error_from_errno("write", existing));
}
