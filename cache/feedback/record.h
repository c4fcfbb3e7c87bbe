/* Feedback records: the one format for what builds and measurements saw, in the feedback store and
 * in files. This module writes and reads a record of any kind. */
#ifndef MLCC_CACHE_FEEDBACK_RECORD_H
#define MLCC_CACHE_FEEDBACK_RECORD_H

#include "base/hash.h"
#include "cache/feedback/record_kinds.h"

enum { RECORD_VERSION = 1 };

/* A record's text starts with RECORD_OPENING and its version. It ends with RECORD_CLOSING, a
 * checksum and a line end. */
#define RECORD_OPENING "mlcc-feedback\t"
#define RECORD_CLOSING "\nend\t"
enum { RECORD_CLOSING_LENGTH = sizeof RECORD_CLOSING - 1 + 32 + 1 };

enum record_kind {
    RECORD_UNKNOWN, /* a later version may have written it */
    RECORD_BUILD,
    RECORD_REBUILD,
    RECORD_BASELINE,
    RECORD_TRIAL,
    RECORD_RUN,
    RECORD_SWEEP,
    RECORD_TUNED,
    RECORD_POLICY,
    RECORD_BUNDLE,
    RECORD_EVENT,
    RECORD_CALL,
    RECORD_LINK,
    RECORD_RELINK,
};

struct record {
    enum record_kind kind;
    union {
        const char *id; /* every kind starts with one */
        struct build_record build;
        struct rebuild_record rebuild;
        struct baseline_record baseline;
        struct trial_record trial;
        struct run_record run;
        struct sweep_record sweep;
        struct tuned_record tuned;
        struct policy_record policy;
        struct bundle_record bundle;
        struct event_record event;
        struct call_record call;
        struct link_record link;
        struct relink_record relink;
    };
    /* Set only by record_parse(). */
    struct hash checksum;
    const char *unknown_kind; /* the stored name of the kind, for RECORD_UNKNOWN */
    const char *invalid;      /* why some of its options could not be read, or NULL */
};

/* Appends the record's text, with its checksum, to `out`. */
void record_write(const struct record *record, struct text *out);
/* Reads exactly one record, and copies its strings to the arena. Fails, setting the last error, if
 * it is damaged or in another version of the format. */
bool record_parse(const char *bytes, size_t length, struct record *record);

/* The word that its kind is stored as. */
const char *record_kind_name(const struct record *record);
/* A hash of its kind and its id. */
struct hash record_key(const struct record *record);
/* Whether it is a build or a rebuild. Every other record in the store is a measurement. */
bool record_is_of_compile(const struct record *record);

/* For code that treats all kinds alike: the field that is stored under `key`, or NULL or 0 if the
 * record's kind has none. */
const char *record_string(const struct record *record, const char *key);
uint64_t record_number(const struct record *record, const char *key);
/* The functions of a record of any kind, or NULL if it has none. Sets `count` to their number. */
const struct function_record *record_functions(const struct record *record, size_t *count);

/* The optimisation level in a record's `options`: what follows the last "-O", or "" if there is
 * none. */
const char *record_options_level(const char *options);
/* Whether a record's `mode` has neither a PGO profile nor LTO. */
bool record_mode_is_plain(const char *mode);

#endif
