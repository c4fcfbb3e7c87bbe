/* A translation unit: one source file of a call of the wrapper. Its state is divided by the step
 * that fills it in. The setup is always made. The analysis is made only if the unit is not in the
 * cache. The job comes either from that analysis or from the cache. */
#ifndef MLCC_CCWRAP_UNIT_H
#define MLCC_CCWRAP_UNIT_H

#include "base/project.h"
#include "base/reason.h"
#include "cache/feedback/record.h"
#include "extract/elf/object.h"
#include "extract/source/source.h"
#include "predict/model/model.h"
#include "predict/plan/plan_fit.h"
#include "predict/protocol/plugin_job.h"
#include "predict/rules/cpu.h"
#include "predict/rules/objective.h"

enum effort { EFFORT_QUICK, EFFORT_STANDARD, EFFORT_THOROUGH };

/* Their spellings in the settings. */
extern const char *const effort_names[3];

/* What the command line and the settings say about the unit. ccwrap/unit_setup.h fills it in. */
struct unit_setup {
    const char *source; /* as on the command line */
    const char *path;   /* absolute */
    const char *name;   /* from the project's root */
    bool cplusplus;
    struct project project;
    enum reason skipped; /* why this unit is left alone, while others of the call may not be */
    enum objective objective;
    enum effort effort;
    bool may_have_secrets;
    bool reproducible; /* decisions may not depend on what was compiled before */
    const char *model; /* its path, or NULL */
    struct hash model_id;
    struct text plan_text; /* the contents of the project's plan */

    struct hash source_hash, options_hash;
    /* Of the settings for networks, floating point, secrets and dispatch, and of the processor. */
    struct hash settings_hash;
    struct hash key; /* of the unit's cache entry */
};

/* The result of the probe, which is a compile with the user's options and no decision. */
struct probe {
    bool ran;
    bool has_diagnostics; /* it printed something */
    uint64_t cpu_us;
    struct object object;
};

/* What is decided about the unit as a whole, and so must also reach the command line. */
struct file_decision {
    struct decision decision;   /* its choices are empty if there is none */
    const char *shared_profile; /* the path of the PGO profile that Clang is to read, or NULL */
    bool pads_branches;         /* see ccwrap/decide/branch_padding.h */
    bool lost_profile;          /* the plan asks for a PGO profile, and has none that fits */
    bool tuned;    /* the unit is under a tuned plan, or has a line of its own in one */
    bool verified; /* its object is compared with the probe's; see ccwrap/verify/verify_object.h */
};

/* What reading the source, probing and deciding found out. ccwrap/decide/decide.h fills it in. */
struct unit_analysis {
    struct plan plan; /* as much of it as fits this compile */
    enum plan_fit fit;
    struct cpu cpu;
    struct model model; /* loaded only when it is needed */
    struct text preprocessed;
    struct source_unit code;
    struct function_record *functions; /* one for each of `code.functions`, with its decision */
    struct text exclusions;            /* the lines of the plugin's job that name excluded code */
    struct strings dependencies;       /* files besides its headers that its decisions depend on */
    struct probe probe;
    struct rounding_report rounding; /* see ccwrap/verify/floating_point.h */
    const char *plain_math; /* see ccwrap/verify/opaque_math.h; NULL if all calls can be opaque */
    bool has_opaque_math;
    bool rounding_is_assumed; /* the compile itself is to check the file's decision */

    struct file_decision file;
    struct text profile_line;        /* the line of the plugin's job that names the PGO profile */
    struct function_record inlining; /* what the model proposes for the file */
    struct text cold_callers;        /* the job's lines for the functions that do without that */
    /* For the C++ functions whose names are unknown without a probe, or NULL. */
    const struct choices *default_choices;
    /* Whether the plugin asks about each function during the compile; see ccwrap/decide/answers.h.
     * Those decisions are in `asked` until the compile is over. */
    bool asks;
    struct function_record *asked;
    size_t asked_count;
    bool sampled; /* the model knows of a run of a program with this very source */
    /* At `thorough` for size: what `standard` would give each function, and the bytes of that
     * object; or zeros. */
    struct {
        const struct choices *const *choices;
        uint64_t flash_size;
    } standard;
    bool has_sketches;            /* the functions' records have similarity hashes */
    bool has_withdrawn;           /* verification has withdrawn some decisions */
    bool keeps_only_link_choices; /* it has withdrawn all others */
    const char *note;             /* about the whole unit, for `mlcc explain`; or NULL */
};

/* All that the compile needs in order to apply the decisions. ccwrap/job.h makes it. */
struct unit_job {
    struct text lines;      /* for the plugin */
    struct choices options; /* for the command line, where there is no plugin */
    struct file_decision file;
    bool asks;           /* the plugin is to ask about the functions that `lines` does not name */
    struct text answers; /* a line for each one so far, with its name, a tab and its options */
    struct hash answer_inputs; /* what they depend on, besides the code and the command line */
    /* The decisions draw a diagnostic, so the plain compile must supply the messages. */
    bool draws_diagnostic;
    uint64_t plain_us;      /* the CPU time of the probe, or 0 */
    bool suppress_warnings; /* this call's probe showed that the plain compile prints nothing */
};

/* How the compile went. It is filled in by ccwrap/record/unit_records.h, or from the cache. */
struct unit_result {
    bool cache_hit;
    bool failed;          /* its decisions were tried, and did not work */
    size_t changed;       /* how many functions got their decision */
    struct record record; /* the build or rebuild record of this call */
};

struct unit {
    struct unit_setup setup;
    struct unit_analysis analysis;
    struct unit_job job;
    struct unit_result result;
};

/* Whether the file's decision has a choice for `knob`. */
static inline bool file_decision_has(const struct file_decision *file, enum knob_name knob)
{
    return file->decision.choices.of[knob] != 0;
}

/* Takes all out of the file's decision but what prepares for the link. */
static inline void file_decision_keep_link_choices(struct file_decision *file)
{
    file->decision.choices = choices_in_phase(&file->decision.choices, PHASE_LINK);
    if (choices_is_empty(&file->decision.choices))
        file->decision = (struct decision){0};
}

#endif
