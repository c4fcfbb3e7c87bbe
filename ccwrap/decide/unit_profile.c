#include "ccwrap/decide/unit_profile.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "ccwrap/decide/clang_profile.h"
#include "predict/plan/plan_fit.h"
#include "predict/profile_format/profile_table.h"
#include "predict/profile_format/profile_v1.h"

#include <string.h>

const char *unit_profile_counts_name(const struct call *call, const struct unit_setup *setup)
{
    const char *const object = command_object(&call->command, setup->source);
    struct hash hash = {0};
    hash_add_string(&hash, strings_join(&call->command.options, "\n"));
    hash_add_string(&hash, setup->path);
    hash_add_string(&hash, path_absolute(object                 ? object
                                         : call->command.output ? call->command.output
                                                                : "a.out"));
    return string_format("%s.gcda", hash_to_string(hash));
}

bool unit_profile_counts_atomically(const struct call *call)
{
    return call->mode.atomic_counters || strings_contain(&call->arguments, "-pthread") ||
           strings_contain(&call->arguments, "-fopenmp");
}

static void instrument(const struct call *call, const struct unit_setup *setup,
                       struct unit_analysis *analysis)
{
    const char *const raw = call->mode.counts_folder;
    plugin_job_generate(&analysis->profile_line,
                        path_join(raw, unit_profile_counts_name(call, setup)));
    analysis->file.shared_profile = call->toolchain.family == FAMILY_CLANG ? raw : NULL;
}

/* The decision is made again when such a file comes, goes or changes. */
static const char *watched(struct unit_analysis *analysis, const char *path)
{
    strings_add(&analysis->code.headers, path);
    return path;
}

/* With Clang, the unit's file only names the one that all units share. */
static bool open_v1(const struct call *call, const struct unit_setup *setup,
                    struct unit_analysis *analysis, const char *folder, const char *path)
{
    const char *const name = profile_shared_name(path);
    const char *const shared = name ? watched(analysis, path_join(folder, name)) : NULL;
    struct hash contents;
    if ((call->toolchain.family == FAMILY_CLANG && !shared) ||
        !file_hash(shared ? shared : path, &contents))
        return false;
    analysis->file.shared_profile = shared;
    plugin_job_profile(&analysis->profile_line, path, contents, setup->name);
    return true;
}

static void explain_missing_v1(struct unit_analysis *analysis, enum profile_state state)
{
    analysis->file.lost_profile = state != PROFILE_OTHER_OPTIONS;
    analysis->note = "the plan's profile is missing, so the file is built without one";
    if (state == PROFILE_STALE)
        analysis->note = "the profile is stale: the file has changed, so it is built without it";
    else if (state == PROFILE_OTHER_OPTIONS)
        analysis->note = "the workload did not run the file as built with these options";
}

/* The symbols of a C++ unit are not known before its compile, so any of them may have counts. A C
 * function can get another symbol from an asm label, and so its file's name counts too. */
static bool has_counts(const struct unit_setup *setup, const struct source_unit *code, char *text)
{
    struct profile_line line;
    bool any = setup->cplusplus;
    while (!any && profile_line_next(&text, &line))
        any = source_find(code, line.symbol) || string_equal(line.file, setup->name);
    return any;
}

static bool lose_profile(struct unit_analysis *analysis, const char *trouble)
{
    analysis->file.lost_profile = true;
    analysis->note =
        string_format("the plan's profile %s, so the file is built without it", trouble);
    return false;
}

static bool open_for_clang(const struct call *call, struct unit_analysis *analysis,
                           const char *stem, const struct text *text, struct hash contents)
{
    const struct profile_table counts = profile_table_parse(string_copy(text->data));
    watched(analysis, profile_file(stem, PROFILE_CLANG_FILE));
    if (profile_binary_is_damaged(stem, &counts))
        return lose_profile(analysis, "is damaged");
    const bool is_ready = profile_has_binary(&counts) &&
                          string_equal(counts.compiler, profile_compiler(call->toolchain.name));
    analysis->file.shared_profile = is_ready ? profile_file(stem, PROFILE_CLANG_FILE)
                                             : clang_profile_binary(call, stem, &counts, contents);
    if (!analysis->file.shared_profile)
        return lose_profile(analysis,
                            string_format("cannot be converted for Clang (%s)", error_last()));
    watched(analysis, analysis->file.shared_profile);
    return true;
}

/* Another version of the compiler has other counters, but the same branches. */
static bool open_tables(const struct call *call, const struct unit_setup *setup,
                        struct unit_analysis *analysis, const char *stem, struct text *counts)
{
    const char *const compiler = profile_text_compiler(text_string(counts));
    struct hash contents = hash_bytes(counts->data, counts->length);
    if (!compiler)
        return lose_profile(analysis, "is damaged");
    if (call->toolchain.family == FAMILY_CLANG &&
        !open_for_clang(call, analysis, stem, counts, contents))
        return false;
    if (!has_counts(setup, &analysis->code, counts->data)) {
        analysis->file.shared_profile = NULL;
        analysis->note = "the profile has no counts for its functions";
        return false;
    }
    struct hash branches = {0};
    file_hash(watched(analysis, profile_file(stem, PROFILE_BRANCHES_FILE)), &branches);
    hash_add(&contents, branches);
    plugin_job_counts(&analysis->profile_line, stem, contents,
                      !string_equal(compiler, profile_compiler(call->toolchain.name)));
    return true;
}

bool unit_profile_exists(const struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis)
{
    const char *const folder = profile_folder(setup->project.plan_path);
    const struct strings names = strings_split(PROFILE_ALL_COUNTS_FILES, " ");
    for (size_t i = 0; i < names.count; i++)
        strings_add(&analysis->dependencies, path_join(folder, names.items[i]));
    return file_is_regular(profile_file(
        profile_stem(setup->project.plan_path, call->toolchain.name), PROFILE_COUNTS_FILE));
}

bool unit_profile_choose(const struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis)
{
    if (call->mode.counts_folder && source_find(&analysis->code, "_start")) {
        analysis->note = "it defines _start, and counters need the C library's start-up";
        return false;
    }
    if (call->mode.counts_folder) {
        instrument(call, setup, analysis);
        return true;
    }
    const char *const folder = profile_folder(setup->project.plan_path);
    const char *const own = plan_configuration(&call->command.options);
    const char *const close = plan_close_configuration(&analysis->plan, own);
    const struct profile_key key = {setup->name, call->toolchain.name, close ? close : own,
                                    analysis->code.tokens};
    if (open_v1(call, setup, analysis, folder, watched(analysis, profile_path(folder, &key))))
        return true;
    struct text counts = {0};
    const char *const stem = profile_stem(setup->project.plan_path, call->toolchain.name);
    if (file_read(watched(analysis, profile_file(stem, PROFILE_COUNTS_FILE)), &counts))
        return open_tables(call, setup, analysis, stem, &counts);
    explain_missing_v1(analysis, profile_look_up(folder, &key));
    return false;
}

void unit_profile_add_options(const struct call *call, const struct file_decision *file,
                              struct strings *options)
{
    const char *const shared = file->shared_profile;
    const char *rest =
        "-Wno-profile-instr-unprofiled -Wno-profile-instr-out-of-date -Wno-backend-plugin";
    if (call->mode.counts_folder) {
        strings_add(options,
                    shared ? string_format("-fprofile-generate=%s", shared) : "-fprofile-generate");
        /* Clang 14 accepts GCC's option, but ignores it for this kind of profile. */
        const char *const atomic =
            shared ? "-mllvm -instrprof-atomic-counter-update-all" : "-fprofile-update=atomic";
        rest = unit_profile_counts_atomically(call) ? atomic : "";
    } else if (shared) {
        strings_add(options, string_format("-fprofile-use=%s", shared));
    } else {
        /* GCC's plugin names the real profile, so that no path is recorded in the object. It also
         * turns on -fprofile-partial-training, with which ccache would refuse the call. */
        rest = "-fprofile-use=/dev/null -fprofile-correction -Wno-missing-profile "
               "-Wno-coverage-mismatch";
    }
    const struct strings words = strings_split(rest, " ");
    strings_extend(options, &words);
}

const char *unit_profile_coverage(const struct call *call, const struct unit_setup *setup,
                                  const struct plugin_report *report)
{
    struct strings items = {0};
    for (const struct plugin_profile_entry *it = report->profile_entries;
         it < report->profile_entries + report->profile_entry_count; it++) {
        const struct strings fields = strings_split(it->fields, "\t");
        if (string_equal(it->kind, "covered") &&
            (call->unit_count == 1 || string_equal(it->unit, setup->source)))
            strings_add(&items, strings_join(&fields, ":"));
    }
    return items.count > 0 ? strings_join(&items, " ") : NULL;
}
