#include "base/consent.h"
#include "base/error.h"

static const char part_of_all[] = "lto allocator huge-pages bind-local inline-stdio trim";
static const char instruction_sets[] = "march=x86-64-v2 march=x86-64-v3";

static bool refuse(const char *word)
{
    const struct strings known =
        strings_split(string_format("all %s %s", part_of_all, instruction_sets), " ");
    const char *const nearest = strings_nearest(&known, word);
    return error_set("'%s' is not one of %s%s", word, strings_join(&known, ", "),
                     nearest ? string_format("; did you mean '%s'?", nearest) : "");
}

bool consent_add(struct consent *consent, const char *list)
{
    const struct strings words = strings_split(string_lower(list), ", \t");
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i] + (*words.items[i] == '-');
        if (string_equal(word, "all")) {
            const struct strings all = strings_split(part_of_all, " ");
            strings_extend(&consent->words, &all);
        } else if (string_matches(word, part_of_all) || string_matches(word, instruction_sets)) {
            strings_add(&consent->words, word);
        } else if (!string_equal(word, "none")) {
            return refuse(words.items[i]);
        }
    }
    strings_sort_unique(&consent->words);
    return true;
}

bool consent_has(const struct consent *consent, const char *word)
{
    return strings_contain(&consent->words, word);
}

bool consent_goes_beyond_lto(const struct consent *consent)
{
    for (size_t i = 0; i < consent->words.count; i++)
        if (!string_matches(consent->words.items[i], "lto inline-stdio march=*"))
            return true;
    return false;
}

const char *consent_instruction_set(const struct consent *consent)
{
    const char *highest = NULL;
    for (size_t i = 0; i < consent->words.count; i++)
        if (string_matches(consent->words.items[i], instruction_sets))
            highest = string_after(consent->words.items[i], "march=");
    return highest;
}
