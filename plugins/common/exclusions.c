#include "plugins/common/exclusions.h"

#include "extract/names.h"
#include "plugins/common/fatal.h"
#include "predict/protocol/plugin_protocol.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BY_USER                                                                                    \
    "it is excluded", "excluded code could be inlined into it", NULL, "it holds excluded code"

const struct exclusion_cause excluded_by_user = {BY_USER, false};
static const struct exclusion_cause excluded_from_flags = {BY_USER, true};
static const struct exclusion_cause excluded_as_secret = {
    PROTOCOL_SECRET_NOTE, "code that may handle secrets could be inlined into it",
    "code that may handle secrets calls it", PROTOCOL_SECRET_FILE_NOTE, false};
const struct exclusion_cause excluded_for_assembly = {
    "assembly names it, or a variable that it uses", "it calls code that assembly relies on", NULL,
    "its assembly names one of its local symbols", false};

struct exclusion {
    const char *kind, *value;
};

static struct exclusion *lines;
static size_t line_count;
static char *assembly; /* all of it, with a newline before each statement */
static size_t assembly_length;
static const struct exclusion_cause *strictest_found;

void exclusions_clear(void)
{
    line_count = assembly_length = 0;
    strictest_found = NULL;
}

void exclusions_add(const char *kind, const char *value)
{
    lines = or_exit(realloc(lines, (line_count + 1) * sizeof *lines));
    lines[line_count++] = (struct exclusion){kind, value};
}

bool exclusions_exist(void)
{
    return line_count > 0;
}

/* A `value` of NULL matches any. */
static bool has_line(const char *kind, const char *value)
{
    for (size_t i = 0; i < line_count; i++)
        if (strcmp(lines[i].kind, kind) == 0 && (!value || strcmp(lines[i].value, value) == 0))
            return true;
    return false;
}

bool exclusions_have(const char *kind)
{
    return has_line(kind, NULL);
}

bool exclusions_cover_file(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return has_line(PROTOCOL_EXCLUDE_FILE, slash ? slash + 1 : path) &&
           !has_line(PROTOCOL_EXCLUDE_BUT, path);
}

const struct exclusion_cause *exclusions_cause_by_name(const char *symbol)
{
    static const struct {
        const char *kind;
        const struct exclusion_cause *cause;
    } kinds[] = {{PROTOCOL_EXCLUDE_FUNCTION, &excluded_by_user},
                 {PROTOCOL_EXCLUDE_SECRET, &excluded_as_secret},
                 {PROTOCOL_EXCLUDE_FLAGS, &excluded_from_flags}};
    char *const name = or_exit(name_of_symbol(symbol));
    const struct exclusion_cause *cause = NULL;
    for (size_t row = 0; !cause && row < sizeof kinds / sizeof *kinds; row++)
        for (size_t i = 0; !cause && i < line_count; i++)
            if (strcmp(lines[i].kind, kinds[row].kind) == 0 && name_matches(name, lines[i].value))
                cause = kinds[row].cause;
    free(name);
    return cause;
}

void exclusions_note_assembly(const char *text)
{
    /* Inline functions and macros repeat a few statements many times. */
    if (!*text || (assembly_length > 0 && strstr(assembly, text)))
        return;
    assembly = or_exit(realloc(assembly, assembly_length + strlen(text) + 2));
    assembly[assembly_length] = '\n';
    assembly_length = (size_t)(stpcpy(assembly + assembly_length + 1, text) - assembly);
}

bool exclusions_have_assembly(void)
{
    return assembly_length > 0;
}

static bool is_in_symbol(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* The first word of a statement is an instruction or a label, and a word after '%' or "%[" is a
 * register or an operand's name. */
static bool is_operand(const char *word)
{
    if (is_in_symbol(word[-1]) || word[-1] == '%' || (word[-1] == '[' && word[-2] == '%'))
        return false;
    while (isblank((unsigned char)word[-1]))
        word--;
    return word[-1] != '\n' && word[-1] != ';';
}

bool exclusions_assembly_names(const char *symbol)
{
    for (const char *at = assembly; assembly_length > 0 && (at = strstr(at + 1, symbol));)
        if (is_operand(at) && !is_in_symbol(at[strlen(symbol)]))
            return true;
    return false;
}

void exclusions_note_found(const struct exclusion_cause *cause)
{
    if (!strictest_found || strictest_found->allows_file_line)
        strictest_found = cause;
}

const char *exclusions_file_reason(void)
{
    return strictest_found ? strictest_found->of_file : NULL;
}

const char *exclusions_reason_against_file_line(void)
{
    return strictest_found && !strictest_found->allows_file_line ? strictest_found->of_file : NULL;
}
