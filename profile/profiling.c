#include "profile/profiling.h"

#include "base/arena.h"
#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/file_time.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "base/trial_protocol.h"
#include "cache/lto_log.h"
#include "measure/baseline.h"
#include "measure/workspace/watchdog.h"
#include "predict/plan/plan_fit.h"
#include "predict/plan/plan_update.h"
#include "predict/rules/link.h"
#include "predict/rules/speed.h"
#include "profile/build_progress.h"
#include "profile/collect.h"
#include "profile/gaps.h"
#include "profile/import.h"
#include "profile/link_lines.h"
#include "profile/plan_backup.h"
#include "profile/profile_plan.h"
#include "profile/workloads.h"

struct profiling {
    const struct profiling_request *request;
    struct profiling_result *result;
    struct measure_request measure; /* the request's, with what its builds need besides */
    struct engine engine;
    struct build_progress progress;
    struct line_samples samples;
    struct timespec started;
    struct plan_backup backup;
    struct programs_memory memory; /* of the programs that the build made and the workloads ran */
    bool has_built;                /* the tree has, or had, instrumented files */
    bool
        has_only_secrets; /* so there is nothing to count, and that is no fault of the workload's */
};

static bool load_old_plan(const char *path, struct plan *plan)
{
    *plan = (struct plan){0};
    return !path || !file_is_regular(path) || plan_load(path, plan);
}

/* With --add, the counts that are there were made with the earlier choices. */
static struct choices link_choices(const struct profiling *profiling, const struct plan *old,
                                   bool for_size)
{
    struct choices choices = link_choices_by_rule(&profiling->request->consent, for_size);
    const struct decision *const earlier =
        profiling->request->add ? plan_find_file(old, "*") : NULL;
    if (earlier) {
        const struct choices kept = choices_in_phase(&earlier->choices, PHASE_LINK);
        choices.of[KNOB_BIND_LOCAL] = 0;
        choices_merge(&choices, &kept);
        choices.of[KNOB_INLINE_STDIO] = earlier->choices.of[KNOB_INLINE_STDIO];
    }
    return choices;
}

static bool is_from_samples(const struct profiling *profiling)
{
    return profiling->request->sample_files.count > 0;
}

static bool may_need_atomic_counters(const struct profiling *profiling)
{
    return profiling->request->counters == COUNTERS_AS_NEEDED && !is_from_samples(profiling);
}

static void show_progress(void *context)
{
    struct profiling *const profiling = context;
    if (profiling->progress.is_building)
        profiling->request->show_build(
            build_progress_read(&profiling->progress, &profiling->engine.session),
            profiling->engine.program.unit_count);
}

static void announce_build(struct profiling *profiling, const char *step)
{
    profiling->request->announce(step);
    profiling->progress.is_building = true;
}

/* Counters hold only for the flow graph that they were made for, so the instrumented build has the
 * inlining settings of the project's plan. */
static bool build_instrumented(struct profiling *profiling)
{
    struct engine *const engine = &profiling->engine;
    const struct project *const project = profiling->request->measure.project;
    struct plan old;
    if (!load_old_plan(project->plan_path, &old))
        return false;
    struct choices choices = link_choices(profiling, &old, false);
    choices.of[KNOB_LTO] = choices.of[KNOB_TRIM] = 0;
    choices.of[KNOB_PROFILE] = 1;
    struct plan plan = profile_plan_extend(&old, &choices, false);
    plan.configurations.count = 0;
    baseline_start_builder(engine);
    engine->builder.first = (struct first_build){BUILD_INSTRUMENTED, plan_format(&plan),
                                                 project->plan_path ? project->root : "/"};
    engine->builder.threaded =
        profiling->request->counters == COUNTERS_ATOMIC ||
        (may_need_atomic_counters(profiling) && profile_sources_start_threads(project->root));
    engine->builder.undoes_outputs = true;
    /* A build that needs cleaning may not even notice that an instrumented file has been removed.
     */
    if (profiling->request->measure.clean)
        engine->builder.outdating = OUTDATE_BY_CLEANING;
    profiling->has_built = true;
    if (counted_clear(&engine->session) && baseline_read_project(engine))
        return true;
    return engine->workspace.unusable ? error_set("%s", gaps_explain_build_failure(error_last()))
                                      : false;
}

/* The wrapper has logged its own outputs. The build may have moved them, copied them or put them
 * into archives, and would not make those files again. */
static bool log_instrumented_files(const struct profiling *profiling)
{
    const struct engine *const engine = &profiling->engine;
    const struct strings made =
        builder_files_made(&engine->builder, &engine->plain_log, profiling->started);
    struct strings moved = {0};
    for (const struct call_record *it = engine->plain_log.calls;
         it < engine->plain_log.calls + engine->plain_log.call_count; it++)
        if (it->source && it->output && !file_is_regular(it->output))
            strings_add(&moved, path_base(it->output));
    struct undo_entries entries = {0};
    for (size_t i = 0; i < made.count; i++)
        if (file_is_artifact(made.items[i]) &&
            (string_ends(made.items[i], ".a") ||
             strings_contain(&moved, path_base(made.items[i])) ||
             file_mentions_any(made.items[i], "__gcov_ __llvm_prf_", false)))
            undo_add(&entries,
                     (struct undo_entry){.action = UNDO_REMOVE_OUTPUT, .path = made.items[i]});
    return session_log(&engine->session, &entries);
}

static bool is_for_size(const struct profiling *profiling)
{
    const char *const asked = profiling->request->measure.objective;
    return string_equal(asked ? asked : profiling->engine.program.objective, "size");
}

static bool run_workloads(void *context)
{
    struct profiling *const profiling = context;
    if (profiling->request->from.count > 0)
        return import_counts(&profiling->engine.session, &profiling->engine.program,
                             &profiling->request->from);
    return profiling_run_workloads(profiling->request, &profiling->engine.builder,
                                   &profiling->result->warnings);
}

/* It must be called while the tree still has the programs that ran. */
static void read_memory(struct profiling *profiling)
{
    const struct engine *const engine = &profiling->engine;
    const struct programs_memory all =
        memory_counter_read(session_path(&engine->session, PROFILING_MEMORY_REPORTS));
    const struct strings made =
        builder_files_made(&engine->builder, &engine->plain_log, profiling->started);
    for (size_t i = 0; i < all.count; i++)
        if (strings_contain(&made, all.items[i].path))
            *ARENA_PUSH(profiling->memory.items, profiling->memory.count) = all.items[i];
    if (!is_for_size(profiling))
        profiling->result->advice =
            link_advice(&profiling->memory, &profiling->request->consent, "--allow ");
}

static bool has_no_own_pgo(const struct profiling *profiling)
{
    const char *const cause =
        gaps_explain_own_pgo(profiling->request->measure.build, &profiling->engine.plain_log);
    return !cause || error_set("%s", cause);
}

static bool collect(struct profiling *profiling)
{
    struct engine *const engine = &profiling->engine;
    struct profiling_result *const result = profiling->result;
    announce_build(profiling, is_from_samples(profiling)
                                  ? "building to match the samples to the code"
                                  : "building with counters");
    if (!workspace_open(&engine->session, false, &engine->workspace) ||
        !build_instrumented(profiling) ||
        (may_need_atomic_counters(profiling) &&
         !profile_make_atomic_if_threaded(engine, profiling->request->announce)) ||
        !log_instrumented_files(profiling) || !has_no_own_pgo(profiling))
        return false;
    profiling->progress.is_building = false;
    gaps_add_stale_inputs(&engine->session, engine->program.root, profiling->started,
                          &result->warnings);
    gaps_add_uncounted_sources(&engine->plain_log, &engine->program, &result->warnings);
    profiling->has_only_secrets = gaps_are_all_secrets(&engine->plain_log);
    if (profiling->has_only_secrets || profiling->request->only_instruments)
        return true;
    const struct profile_runs runs = {
        run_workloads, profiling,
        profiling->request->counters == COUNTERS_PLAIN
            ? NULL
            : "a library started threads, which may have lost some counts; "
              "give --threads to make the counters atomic"};
    const struct profile_options options = {.add = profiling->request->add,
                                            .mark_unrun = is_for_size(profiling)};
    struct profile_summary summary = {.warnings = &result->warnings};
    if (is_from_samples(profiling) ? !profile_infer(engine, &profiling->samples, &summary)
                                   : !profile_collect(engine, &runs, options, &summary))
        return false;
    read_memory(profiling);
    result->functions = summary.functions;
    result->functions_run = summary.functions_run;
    return true;
}

/* With counts, GCC spends -O3's higher limits only on hot calls. They do not change the flow graphs
 * that were counted, as a higher limit for early inlining would. They make builds slower, so they
 * go with LTO. */
static void raise_inlining_limits(const struct program *program, struct choices *choices)
{
    for (size_t i = 0; i < program->unit_count; i++)
        if (!string_equal(program->units[i].level, "2"))
            return;
    struct choices limits = speed_inlining(FAMILY_GCC);
    limits.of[KNOB_EARLY_INLINING_INSNS] = 0;
    choices_merge(choices, &limits);
}

/* The line for all links keeps `allow` from adding what the run did not call for. LTO alone needs
 * none. */
static void decide_links(const struct profiling *profiling, const struct choices *for_files,
                         struct plan *plan)
{
    const struct profiling_request *const request = profiling->request;
    const struct consent *const consent = &request->consent;
    const bool decides = settings_get(&request->measure.project->settings, SETTING_ALLOW) ||
                         consent_goes_beyond_lto(consent);
    const char *const driver = profiling->engine.program.driver;
    profile_plan_renew_links(plan, for_files, request->add, decides);
    if (!is_for_size(profiling))
        link_lines_add(
            plan,
            &(const struct link_evidence){profiling->memory, driver, &profiling->result->warnings},
            consent);
    link_lines_name_libraries(plan, driver);
}

static struct choices choices_for_files(const struct profiling *profiling, const struct plan *old)
{
    const struct program *const program = &profiling->engine.program;
    const bool for_size = is_for_size(profiling);
    struct choices choices = link_choices(profiling, old, for_size);
    choices.of[KNOB_PROFILE] = 1;
    choices.of[KNOB_INLINE_STDIO] |=
        consent_has(&profiling->request->consent, "inline-stdio") && !for_size;
    /* Code without samples may well have run. */
    choices.of[KNOB_PARTIAL_TRAINING] =
        program->family == FAMILY_GCC && (!for_size || is_from_samples(profiling));
    if (choices.of[KNOB_LTO] && program->family == FAMILY_GCC && !for_size)
        raise_inlining_limits(program, &choices);
    return choices;
}

/* A plan that is for the other family of compilers stays so, and gets this one's profile beside its
 * own. */
static bool is_second_compiler(const struct program *program, const struct plan *old)
{
    return old->compiler && family_of_compiler(old->compiler) != program->family &&
           compilers_share_machine(old->compiler, program->compiler);
}

static bool write_plan(const struct profiling *profiling)
{
    const struct program *const program = &profiling->engine.program;
    struct plan old;
    if (!load_old_plan(program->plan_path, &old))
        return false;
    struct choices choices = choices_for_files(profiling, &old);
    profile_plan_keep_other_family(&old, program->family, &choices);
    const bool is_second = is_second_compiler(program, &old);
    const bool fits =
        is_second ||
        ((!old.compiler || compilers_are_compatible(old.compiler, program->compiler)) &&
         plan_close_configuration(&old, program->configurations.items[0]));
    struct plan plan = profile_plan_extend(&old, &choices, !fits);
    plan.compiler = is_second ? old.compiler : program->compiler;
    if (is_second)
        strings_extend(&plan.configurations, &old.configurations);
    strings_extend(&plan.configurations, &program->configurations);
    strings_sort_unique(&plan.configurations);
    if (!fits && plan.count < old.count)
        strings_add(&profiling->result->warnings,
                    "the plan's tuned lines were for another compiler or other options, and have "
                    "been removed");
    decide_links(profiling, &choices, &plan);
    if (!profile_install(&profiling->engine.session, program) ||
        !plan_update(program->plan_path, &plan))
        return false;
    profile_remove_unused(program, &plan);
    profiling->result->plan = program->plan_path;
    profiling->result->root = program->root;
    return true;
}

static bool build_everything(struct engine *engine, struct trial_log *log)
{
    size_t count;
    const struct build_step *const steps = profile_steps_of(&engine->program, NULL, &count);
    return builder_run(&engine->builder, BUILD_FINAL, steps, count, log) == BUILD_DONE;
}

/* A plan that does not build is taken back, with the objects that it has made. */
static bool withdraw_plan(struct profiling *profiling)
{
    const char *const cause = string_copy(error_last());
    if (signals_interrupted())
        return error_set("interrupted; '%s' is written, and the next build uses it",
                         profiling->backup.plan_path);
    if (!plan_backup_restore(&profiling->backup))
        return error_set(
            "the tree could not be built with the profile (%s), nor the old plan put back: %s",
            cause, error_last());
    build_everything(&profiling->engine, &(struct trial_log){0});
    return error_set("the tree could not be built with the profile, so the plan is as it was: %s",
                     cause);
}

static bool build_with_plan(struct profiling *profiling)
{
    struct engine *const engine = &profiling->engine;
    struct strings *const warnings = &profiling->result->warnings;
    struct trial_log log;
    announce_build(profiling, "building with the profile");
    engine->builder.has_plan = engine->builder.accepts_fallbacks = true;
    if (!build_everything(engine, &log))
        return withdraw_plan(profiling);
    profiling->result->everyday_command = everyday_command_for(&engine->builder, &engine->program);
    const struct strings fallbacks = trial_log_fallbacks(&log);
    for (size_t i = 0; i < fallbacks.count; i++)
        strings_add(warnings,
                    string_format("a file is built plainly, because %s", fallbacks.items[i]));
    const struct strings left_out = lto_log_read(engine->session.folder);
    strings_extend(warnings, &left_out);
    profiling->result->links = log.links;
    profiling->result->link_count = log.link_count;
    return profile_add_branches(&engine->session,
                                profile_stem(engine->program.plan_path, engine->program.compiler));
}

static bool run_steps(struct profiling *profiling)
{
    struct engine *const engine = &profiling->engine;
    const bool collected = collect(profiling);
    if (collected && !profiling->has_only_secrets && profiling->request->only_instruments) {
        undo_discard(engine->session.undo_log);
        workspace_close(&engine->workspace);
        return profiling->result->is_instrumented = true;
    }
    const bool written = collected && !profiling->has_only_secrets &&
                         plan_backup_take(engine->program.plan_path, &profiling->backup) &&
                         write_plan(profiling);
    const char *const cause = string_copy(signals_interrupted() ? "interrupted" : error_last());
    workspace_close(&engine->workspace);
    if (written)
        return build_with_plan(profiling);
    if (profiling->has_built && !signals_interrupted())
        builder_update(&engine->builder);
    return (collected && profiling->has_only_secrets) || error_set("%s", cause);
}

/* This comes before the build, which replaces the programs that were sampled. */
static bool read_samples(struct profiling *profiling)
{
    const char *const root = profiling->measure.project->root;
    const char *const here = path_resolve(".");
    struct strings folders = {0};
    strings_add(&folders, root);
    if (here && !path_is_within(here, root))
        strings_add(&folders, here);
    profiling->request->announce("reading the samples");
    strings_add(&profiling->measure.environment, TRIAL_GRAPHS_VARIABLE "=1");
    return line_samples_read(&profiling->request->sample_files, &folders, &profiling->samples,
                             &profiling->result->warnings);
}

bool profiling_run(const struct profiling_request *request, struct profiling_result *result)
{
    *result = (struct profiling_result){0};
    struct profiling profiling = {
        .request = request,
        .result = result,
        .measure = request->measure,
        .engine = {.request = &profiling.measure, .tick = show_progress, .context = &profiling},
        .started = file_time_now()};
    struct watchdog watchdog;
    if (!has_no_own_pgo(&profiling) || !import_has_counts(&request->from) ||
        (is_from_samples(&profiling) && !read_samples(&profiling)) ||
        !session_open(&request->measure.project->settings, &profiling.engine.session) ||
        !watchdog_start(&profiling.engine.session, &watchdog))
        return false;
    const bool done = run_steps(&profiling);
    const char *const cause = string_copy(error_last());
    undo_replay(profiling.engine.session.undo_log);
    session_clear(&profiling.engine.session);
    watchdog_stop(&watchdog);
    return done || error_set("%s", cause);
}
