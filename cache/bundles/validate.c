#include "cache/bundles/validate.h"

#include "base/error.h"
#include "predict/decision/decision.h"

/* A year in microseconds, a terabyte, and the year 3000. */
static const uint64_t longest_us = UINT64_C(32) * 1000 * 1000 * 1000 * 1000;
static const uint64_t most_bytes = UINT64_C(1) << 40, latest_time = UINT64_C(32503680000);
/* No choice of flags makes a whole program this many times as fast, or as small. */
enum { MOST_FACTOR = 1000 };

static bool has_its_fields(const struct record *record)
{
    const bool by_program = string_matches(record->kind, RECORD_BASELINE
                                           " " RECORD_TRIAL " " RECORD_SWEEP " " RECORD_TUNED);
    for (size_t i = 0; by_program && i < record->count; i++)
        if (!record->functions[i].unit)
            return false;
    if (string_equal(record->kind, RECORD_TRIAL))
        return record->program && record->profile;
    if (string_equal(record->kind, RECORD_POLICY))
        return record->compiler && record->objective && record->mode && record->candidates;
    if (by_program && (!record->program || !record->compiler))
        return false;
    if (string_equal(record->kind, RECORD_TUNED))
        return record->objective && record->options && record->mode;
    return !string_equal(record->kind, RECORD_SWEEP) || record->candidates;
}

static bool is_known_kind(const char *kind)
{
    return string_matches(kind, RECORD_BUILD " " RECORD_REBUILD " " RECORD_BASELINE " " RECORD_TRIAL
                                             " " RECORD_RUN " " RECORD_POLICY " " RECORD_SWEEP
                                             " " RECORD_TUNED);
}

static bool check_totals(const struct record *record)
{
    if (record->cpu_us > longest_us || record->base_cpu_us > longest_us ||
        record->wall_us > longest_us || record->samples > longest_us)
        return error_set("it took more than a year");
    if (record->size > most_bytes || record->base_size > most_bytes)
        return error_set("its code is over a terabyte");
    if (record->time > latest_time)
        return error_set("its date is impossible");
    if (!string_matches(record->kind, RECORD_TRIAL " " RECORD_TUNED) ||
        !string_equal(record->outcome, "ok"))
        return true;
    if (record->base_cpu_us > MOST_FACTOR * (record->cpu_us + 1))
        return error_set("it claims a speed-up of over %d times", MOST_FACTOR);
    return record->base_size <= MOST_FACTOR * (record->size + 1) ||
           error_set("it claims code over %d times as small", MOST_FACTOR);
}

static bool check_flags(const struct knob_table *table, const char *flags)
{
    struct choices choices;
    return !flags || choices_parse_in(table, flags, &choices);
}

static bool check_functions(const struct record *record)
{
    for (const struct function_record *it = record->functions;
         it < record->functions + record->count; it++) {
        /* A tune adds up samples as fractions, so a whole may be a little short. */
        if (it->samples > record->samples + 1 || it->base_samples > longest_us)
            return error_set("'%s' has more samples than were taken", it->name);
        if (it->size > most_bytes || it->share > 1000000)
            return error_set("'%s' has an impossible size or share", it->name);
        const bool whole = string_equal(it->name, RECORD_WHOLE_FILE);
        if (!check_flags(whole ? &file_knob_table : &function_knob_table, it->flags) ||
            !check_flags(&file_knob_table, it->file_flags))
            return false;
    }
    return true;
}

bool record_is_sane(const struct record *record, const char *where, struct strings *problems)
{
    const bool sane = (is_known_kind(record->kind) || error_set("it is of no known kind")) &&
                      (has_its_fields(record) || error_set("it lacks a field")) &&
                      check_totals(record) && check_functions(record);
    if (!sane)
        strings_add(problems, string_format("%s: the %.20s %.80s: %s", where, record->kind,
                                            record->id, error_last()));
    return sane;
}
