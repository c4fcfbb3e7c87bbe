#include "extract/source/overloads.h"

#include "base/arena.h"
#include "extract/names.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { NO_MATCH = INT_MIN };

/* The parts of a demangled name whose definition is being looked for. */
struct query {
    const char *stem;
    bool bare; /* it has no parameters: it is a stem, or has C linkage */
    bool is_template, is_lambda, is_const;
    size_t ordinal; /* of a lambda in its function, from 0 */
    struct strings parameters;
};

static const char *last_part(const char *stem)
{
    const char *const colon = strrchr(stem, ':');
    return colon ? colon + 1 : stem;
}

static int compare_names(const char *a, const char *b, bool with_scopes)
{
    const int order = strcmp(last_part(a), last_part(b));
    return order || !with_scopes ? order : strcmp(a, b);
}

static int compare_definitions(const void *left, const void *right)
{
    const struct source_function *const a = left;
    const struct source_function *const b = right;
    const int order = compare_names(a->name, b->name, true);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

void overloads_sort(struct source_unit *unit)
{
    if (unit->definition_count > 1)
        qsort(unit->definitions, unit->definition_count, sizeof *unit->definitions,
              compare_definitions);
}

/* Returns how many definitions from `*first` on have this name, in this scope or in any. */
static size_t find_by_name(const struct source_unit *unit, const char *name, bool with_scopes,
                           struct source_function **first)
{
    size_t ends[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        for (size_t high = unit->definition_count; ends[side] < high;) {
            const size_t middle = ends[side] + (high - ends[side]) / 2;
            if (compare_names(unit->definitions[middle].name, name, with_scopes) < side)
                ends[side] = middle + 1;
            else
                high = middle;
        }
    }
    *first = unit->definitions + ends[0];
    return ends[1] - ends[0];
}

struct source_function *overloads_find_callee(const struct source_unit *unit,
                                              const struct source_function *caller,
                                              const char *name)
{
    enum { MOST_LOOKED_AT = 64 };
    struct source_function *first;
    struct source_function *found = NULL;
    const size_t scope = (size_t)(last_part(caller->name) - caller->name);
    const char *const in_same_scope = string_format("%.*s%s", (int)scope, caller->name, name);
    size_t count = find_by_name(unit, in_same_scope, true, &first);
    if (count == 0 || (count == 1 && first == caller))
        count = find_by_name(unit, name, false, &first);
    for (size_t i = 0; i < count && i < MOST_LOOKED_AT; i++) {
        if (&first[i] == caller || first[i].is_lambda)
            continue;
        if (strncmp(first[i].name, caller->name, scope) == 0)
            return &first[i];
        found = found ? found : &first[i];
    }
    return found || !string_equal(last_part(caller->name), name)
               ? found
               : &unit->definitions[caller - unit->definitions];
}

/* `at` is on a '('. Returns what follows the list. */
static const char *read_parameters(const char *at, struct strings *parameters)
{
    *parameters = (struct strings){0};
    size_t depth = 0;
    for (const char *start = ++at; *at; at++) {
        if (depth == 0 && strchr(",)", *at)) {
            if (at > start)
                strings_add(parameters, string_slice(start, (size_t)(at - start)));
            if (*at == ')')
                return at + 1;
            start = at + 1;
        }
        depth += strchr("(<[{", *at) != NULL;
        depth -= depth > 0 && strchr(")>]}", *at);
    }
    return at;
}

/* Splits a name into `query`. False for a method of a local class, which has no definition of its
 * own in the unit's list. */
static bool parse_name(const char *name, struct query *query)
{
    char *const stem = string_copy(name);
    const char *rest = name_stem(name, stem);
    *query = (struct query){.stem = stem, .bare = !*rest};
    query->is_template = memchr(name, '<', (size_t)(rest - name)) && !strchr(stem, '<');
    if (*rest == '(')
        rest = read_parameters(rest, &query->parameters);
    const char *const call = strstr(rest, "::operator()");
    const char *const number = strpbrk(rest, "#$");
    if (call && number) {
        query->is_lambda = true;
        query->ordinal =
            strtoul(number + strcspn(number, "0123456789"), NULL, 10) - (*number == '#');
        const char *const open = strchr(call + strlen("::operator()"), '(');
        rest = open ? read_parameters(open, &query->parameters) : "";
    }
    query->is_const = string_after(rest, " const") != NULL;
    return query->is_lambda || !strstr(rest, "::");
}

/* Scores a parameter as written in the source against a demangled type. A shared word counts for
 * it. A word that the type lacks may be a typedef or the parameter's name, so it counts against it
 * only if it is a built-in type, a qualifier, '*' or '&'. */
static int parameter_similarity(const char *demangled, const char *written)
{
    static const char type_words[] =
        "[*&] && const bool char short int long signed unsigned float double";
    struct text spaced = {0};
    for (; *demangled; demangled++)
        text_format(&spaced,
                    strchr("*&", *demangled) && demangled[0] != demangled[-1] ? " %c" : "%c",
                    *demangled);
    const struct strings have = strings_split(text_string(&spaced), " :<>,()[]");
    const struct strings words = strings_split(written, " ");
    int score = 0;
    for (size_t i = 0; i < words.count; i++)
        score += strings_contain(&have, words.items[i])
                     ? 2
                     : -string_matches(words.items[i], type_words);
    return score;
}

static int score_of(const struct query *query, const struct source_function *definition)
{
    const bool same_scope = string_equal(query->stem, definition->name);
    const bool in_scope = same_scope ||
                          (last_part(definition->name) != definition->name &&
                           string_ends(query->stem, string_format("::%s", definition->name))) ||
                          (query->bare && last_part(query->stem) == query->stem);
    if (!in_scope || (query->bare && definition->is_lambda))
        return NO_MATCH;
    int score = 1000 * same_scope + 500 * (query->is_lambda == definition->is_lambda);
    if (query->bare)
        return score;
    const struct strings *const written = &definition->parameters;
    score += 100 * (query->parameters.count == written->count) +
             3 * (query->is_template == definition->is_template) +
             3 * (query->is_const == definition->is_const);
    for (size_t i = 0; i < query->parameters.count && i < written->count; i++)
        score += parameter_similarity(query->parameters.items[i], written->items[i]);
    return score;
}

/* Among definitions that fit equally well: a lambda by its number, anything else by its size. */
static bool is_preferred(const struct query *query, const struct source_function *definition,
                         const struct source_function *so_far)
{
    return query->is_lambda
               ? definition->ordinal <= query->ordinal
               : definition->features.of[SOURCE_TOKENS] > so_far->features.of[SOURCE_TOKENS];
}

/* Returns how many definitions from `*first` on could match the query. A `using` lets a definition
 * leave out outer scopes. Each candidate is compared with every symbol of its name, so a name with
 * too many overloads gets none. */
static size_t candidates_for(const struct source_unit *unit, const struct query *query,
                             struct source_function **first)
{
    enum { MOST_OVERLOADS = 300 };
    size_t count = 0;
    for (const char *name = query->stem; name && count == 0;) {
        count = find_by_name(unit, name, true, first);
        const char *const rest = strstr(name, "::");
        name = rest ? rest + 2 : NULL;
    }
    if (count == 0 && query->bare)
        count = find_by_name(unit, query->stem, false, first);
    return count <= MOST_OVERLOADS ? count : 0;
}

struct source_function overloads_describe(const struct source_unit *unit, const char *name)
{
    const uint64_t mark = arena_mark();
    struct query query;
    struct source_function *first = NULL;
    const size_t count = parse_name(name, &query) ? candidates_for(unit, &query, &first) : 0;
    const struct source_function *best = NULL;
    struct hash hash = {0};
    int most = NO_MATCH;
    for (size_t i = 0; i < count; i++) {
        const int score = score_of(&query, &first[i]);
        if (score == NO_MATCH || score < most)
            continue;
        if (score > most)
            hash = (struct hash){0};
        if (score > most || is_preferred(&query, &first[i], best))
            best = &first[i];
        most = score;
        hash_add(&hash, first[i].hash);
    }
    arena_release(mark);
    struct source_function function = {
        .shared = strpbrk(name, ":(") && !strstr(name, "(anonymous namespace)"), .in_header = true};
    if (best)
        function = *best;
    else
        hash_add_string(&hash, name);
    function.name = name;
    function.hash = hash;
    return function;
}
