#include "cache/bundles/validate.h"

#include "base/error.h"

/* A year in microseconds, a terabyte, and the year 3000. */
static const uint64_t longest_us = UINT64_C(32) * 1000 * 1000 * 1000 * 1000;
static const uint64_t most_bytes = UINT64_C(1) << 40, latest_time = UINT64_C(32503680000);
/* No choice of flags makes a whole program this many times as fast, or as small. */
enum { MOST_FACTOR = 1000 };

static bool all_name_their_unit(const struct function_record *functions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!functions[i].unit)
            return false;
    return true;
}

/* Whether it has the fields that the learners rely on. */
static bool has_its_fields(const struct record *record)
{
    size_t count;
    const struct function_record *const functions = record_functions(record, &count);
    const bool has_units = all_name_their_unit(functions, count);
    switch (record->kind) {
    case RECORD_BASELINE:
        return has_units && record->baseline.program && record->baseline.compiler;
    case RECORD_TRIAL:
        return has_units && record->trial.program && record->trial.baseline;
    case RECORD_SWEEP:
        return has_units && record->sweep.program && record->sweep.compiler &&
               record->sweep.candidates;
    case RECORD_TUNED:
        return has_units && record->tuned.program && record->tuned.compiler &&
               record->tuned.objective && record->tuned.options && record->tuned.mode;
    case RECORD_POLICY:
        return record->policy.compiler && record->policy.objective && record->policy.policy &&
               (record->policy.programs ||
                string_equal(record->policy.policy, policy_kinds[POLICY_NEST].name));
    case RECORD_RELINK:
        return record->relink.program && record->relink.features && record->relink.choices;
    default:
        return true;
    }
}

static bool belongs_in_store(enum record_kind kind)
{
    return kind != RECORD_UNKNOWN && kind != RECORD_BUNDLE && kind != RECORD_EVENT &&
           kind != RECORD_CALL && kind != RECORD_LINK;
}

static bool check_totals(const struct record *record)
{
    const uint64_t cpu_us = record_number(record, "cpu_us");
    const uint64_t base_cpu_us = record_number(record, "base_cpu_us");
    const uint64_t size = record_number(record, "size");
    const uint64_t base_size = record_number(record, "base_size");
    if (cpu_us > longest_us || base_cpu_us > longest_us ||
        record_number(record, "wall_us") > longest_us ||
        record_number(record, "samples") > longest_us)
        return error_set("it took more than a year");
    if (size > most_bytes || base_size > most_bytes)
        return error_set("its code is over a terabyte");
    if (record_number(record, "time") > latest_time)
        return error_set("its date is impossible");
    if ((record->kind != RECORD_TRIAL && record->kind != RECORD_TUNED) ||
        !string_equal(record_string(record, "outcome"), "ok"))
        return true;
    if (base_cpu_us > MOST_FACTOR * (cpu_us + 1))
        return error_set("it claims a speed-up of over %d times", MOST_FACTOR);
    return base_size <= MOST_FACTOR * (size + 1) ||
           error_set("it claims code over %d times as small", MOST_FACTOR);
}

static bool check_functions(const struct record *record)
{
    size_t count;
    const struct function_record *const functions = record_functions(record, &count);
    const uint64_t samples = record_number(record, "samples");
    for (const struct function_record *it = functions; it < functions + count; it++) {
        /* A tune adds up samples as fractions, so a whole may be a little short. */
        if (it->samples > samples + 1 || it->base_samples > longest_us)
            return error_set("'%s' has more samples than were taken", it->name);
        if (it->size > most_bytes || it->share > 1000000)
            return error_set("'%s' has an impossible size or share", it->name);
    }
    return true;
}

bool record_is_valid(const struct record *record, const char *where, struct strings *problems)
{
    const bool sane = (belongs_in_store(record->kind) || error_set("it is of no known kind")) &&
                      (has_its_fields(record) || error_set("it lacks a required field")) &&
                      check_totals(record) && check_functions(record) &&
                      (!record->invalid || error_set("%s", record->invalid));
    if (!sane)
        strings_add(problems, string_format("%s: the %.20s %.80s: %s", where,
                                            record_kind_name(record), record->id, error_last()));
    return sane;
}
