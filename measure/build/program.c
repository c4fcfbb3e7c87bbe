#include "measure/build/program.h"

#include "base/arena.h"
#include "base/compiler/command.h"
#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "measure/workspace/tree_files.h"
#include "predict/plan/plan_fit.h"
#include "predict/profile_format/profile_table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_compile(const struct build_record *record)
{
    return file_is_regular(record->source);
}

static bool explain_nothing_compiled(const struct trial_log *trial_log, const char *command)
{
    if (trial_log->call_count == 0)
        return error_set("the build '%s' never called mlcc: it had nothing to do, or it starts its "
                         "compiler in a way that mlcc cannot see, as a statically linked tool "
                         "that clears the environment does. Give --clean CMD, or pass the "
                         "compiler in: make CC=mlcc, or cmake -DCMAKE_C_COMPILER=mlcc",
                         command);
    enum reason commonest = REASON_NONE;
    size_t most = 0;
    for (enum reason reason = REASON_NONE; reason < REASON_COUNT; reason++) {
        size_t count = 0;
        for (size_t i = 0; reason_cure(reason) && i < trial_log->call_count; i++)
            count += string_equal(trial_log->calls[i].outcome, reason_name(reason));
        if (count > most) {
            most = count;
            commonest = reason;
        }
    }
    if (commonest != REASON_NONE)
        return error_set("mlcc could optimise none of the build's compiles (%s): %s",
                         reason_summary(commonest), reason_cure(commonest));
    return error_set(
        "the build '%s' compiled no C or C++ source through mlcc; give --clean CMD, or build "
        "with MLCC_LOG=FILE to see its calls",
        command);
}

/* A plan is found by walking up from a source, so it must be above most of them. */
static const char *choose_root(const struct builder *builder, const struct trial_log *trial_log)
{
    const struct project *const project = builder->request->project;
    if (!project)
        return builder->session->top;
    const char *const near = project->plan_path ? project->root : builder->session->top;
    const char *far = NULL;
    size_t counts[2] = {0, 0};
    for (const struct build_record *it = trial_log->builds;
         it < trial_log->builds + trial_log->build_count; it++) {
        if (!is_compile(it))
            continue;
        const bool inside = path_below(it->source, near) != NULL;
        counts[inside] += 1 + it->count;
        far = far || inside ? far : path_directory(it->source);
        while (!inside && !path_below(it->source, far))
            far = path_directory(far);
    }
    if (!far || counts[true] > counts[false] || settings_get(&project->settings, SETTING_PLAN))
        return near;
    const char *marker = path_find_upward(far, PLAN_FILE);
    if (!marker)
        marker = path_find_upward(far, "CMakeLists.txt");
    if (!marker)
        marker = path_find_upward(far, "configure");
    if (marker)
        return path_directory(marker);
    return path_below(far, project->root) ? project->root : far;
}

static int compare_units(const void *left, const void *right)
{
    return strcmp(((const struct program_unit *)left)->step.source,
                  ((const struct program_unit *)right)->step.source);
}

struct program_unit *program_find_unit(const struct program *program, const char *source)
{
    const struct program_unit key = {.step.source = source};
    return source && program->unit_count > 0
               ? bsearch(&key, program->units, program->unit_count, sizeof key, compare_units)
               : NULL;
}

static void read_call(struct program *program, const struct call_record *call)
{
    struct program_unit *const unit = program_find_unit(program, call->source);
    if (!unit || !string_equal(call->outcome, reason_name(REASON_NONE)))
        return;
    if (call->output)
        strings_add(&unit->step.outputs, call->output);
    if (!strings_contain(&program->configurations, call->options))
        strings_add(&program->configurations, call->options);
    program->driver = call->driver;
    struct command command;
    unit->options = strings_split(call->options, " ");
    command_read(&unit->options, false, &command);
    unit->level = command.level;
}

/* Another program of the same project may have been tuned into the same plan. */
static bool is_for_another_build(const struct program *program, const struct decision *entry)
{
    const char *const source = path_join(program->root, entry->unit);
    return file_is_regular(source) && !program_find_unit(program, path_absolute(source));
}

struct hash plan_file_hash(const char *path)
{
    struct hash hash;
    return file_hash(path, &hash) ? hash : (struct hash){0};
}

static bool read_old_plan(struct program *program)
{
    struct plan plan = {0};
    /* A clone can hold a link that leads anywhere, and a tune writes and deletes in this folder. */
    const char *const profiles = profile_folder(program->plan_path);
    struct stat status;
    if (lstat(profiles, &status) == 0 && S_ISLNK(status.st_mode))
        return error_set("'%s' is a symbolic link, which a tune does not write through; remove it",
                         profiles);
    /* The plan is hashed before it is read, so that no edit can fall between the two unseen. */
    program->plan_hash = plan_file_hash(program->plan_path);
    if (file_is_regular(program->plan_path) && !plan_load(program->plan_path, &plan))
        return false;
    const bool same_compiler = compilers_are_compatible(plan.compiler, program->compiler);
    bool shared = false;
    for (const struct decision *it = plan.entries; it < plan.entries + plan.count; it++) {
        /* In version 1, a tune wrote "*:* = none". */
        if (it->tuned_for && it->scope == SCOPE_LINK)
            continue;
        if (it->tuned_for ? same_compiler && is_for_another_build(program, it)
                          : !decision_is_catch_all(it) || plan.version > 1) {
            *ARENA_PUSH(program->pins.entries, program->pins.count) = *it;
            shared |= it->tuned_for != NULL;
        }
    }
    for (const struct decision *it = plan.entries; shared && it < plan.entries + plan.count; it++)
        if (it->tuned_for && it->scope == SCOPE_LINK && !string_equal(it->unit, "*"))
            *ARENA_PUSH(program->pins.entries, program->pins.count) = *it;
    plan_sort(&program->pins);
    for (size_t i = 0; shared && i < plan.configurations.count; i++)
        if (!strings_contain(&program->configurations, plan.configurations.items[i]))
            strings_add(&program->configurations, plan.configurations.items[i]);
    for (size_t i = 0; i < program->unit_count; i++)
        program->units[i].pinned = plan_find_file(&program->pins, program->units[i].name) != NULL;
    return true;
}

bool program_read_units(const struct builder *builder, const struct trial_log *trial_log,
                        struct program *program)
{
    const struct project *const project = builder->request->project;
    const char *const setting = project ? settings_get(&project->settings, SETTING_PLAN) : NULL;
    *program = (struct program){.root = choose_root(builder, trial_log),
                                .separate_statics = builder->request->separate_statics};
    program->plan_path = setting ? setting : path_join(program->root, PLAN_FILE);
    struct strings sources = {0};
    for (const struct build_record *it = trial_log->builds;
         it < trial_log->builds + trial_log->build_count; it++) {
        if (!is_compile(it) || (!setting && !path_below(it->source, program->root)))
            continue;
        if (string_equal(it->method, "file"))
            return error_set("%s needs mlcc's plugin for %s; 'mlcc doctor' says how to get it",
                             project ? "tuning" : "measuring", it->compiler);
        /* A cross build also compiles tools for this machine, and does so first. */
        program->compiler = it->compiler;
        program->family = family_of_compiler(it->compiler);
        program->objective = it->objective;
        strings_add(&sources, it->source);
    }
    strings_sort(&sources);
    for (size_t i = 0; i < sources.count; i++) {
        if (i > 0 && string_equal(sources.items[i - 1], sources.items[i]))
            continue;
        const char *const name = path_relative(sources.items[i], program->root);
        *ARENA_PUSH(program->units, program->unit_count) =
            (struct program_unit){.step.source = sources.items[i], .name = name, .level = "2"};
    }
    for (const struct call_record *it = trial_log->calls;
         it < trial_log->calls + trial_log->call_count; it++)
        read_call(program, it);
    return program->unit_count > 0 ? read_old_plan(program)
                                   : explain_nothing_compiled(trial_log, builder->request->build);
}

static int compare_symbols(const void *left, const void *right)
{
    return strcmp(((const struct object_symbol *)left)->origin,
                  ((const struct object_symbol *)right)->origin);
}

/* Whether one of the compile's functions is among the symbols, which are sorted by origin. Every
 * program has a main, so for that one the size must agree too. */
static bool is_linked(const struct build_record *compile, const struct object *all)
{
    for (const struct function_record *it = compile->functions;
         it < compile->functions + compile->count; it++) {
        const struct object_symbol key = {.origin = it->name};
        const struct object_symbol *symbol =
            bsearch(&key, all->symbols, all->count, sizeof key, compare_symbols);
        while (symbol && symbol > all->symbols && string_equal(symbol[-1].origin, it->name))
            symbol--;
        uint64_t total = 0;
        for (;
             symbol && symbol < all->symbols + all->count && string_equal(symbol->origin, it->name);
             symbol++) {
            if (symbol->file && !string_equal(path_base(symbol->file), path_base(compile->source)))
                continue;
            total += symbol->size;
            if (symbol->size == it->size || total == it->size ||
                (it->size > 0 && !string_equal(it->name, "main")))
                return true;
        }
    }
    return false;
}

struct definition {
    const struct function_record *function;
    size_t unit;
};

static int compare_definitions(const void *left, const void *right)
{
    const struct definition *const a = left;
    const struct definition *const b = right;
    int order = strcmp(a->function->name, b->function->name);
    if (order == 0)
        order = (a->function->size < b->function->size) - (a->function->size > b->function->size);
    return order ? order : (a->unit > b->unit) - (a->unit < b->unit);
}

/* Whether a definition is another place of the function that was added last. */
static bool continues_last(const struct program *program, const struct definition *definition)
{
    if (program->function_count == 0)
        return false;
    const struct program_function *const last = &program->functions[program->function_count - 1];
    return string_equal(last->name, definition->function->name) &&
           (!program->separate_statics || last->shared || last->places[0].unit == definition->unit);
}

static void add_definition(struct program *program, const struct definition *definition)
{
    const struct function_record *const record = definition->function;
    if (!continues_last(program, definition))
        *ARENA_PUSH(program->functions, program->function_count) =
            (struct program_function){.name = record->name,
                                      .features = record->features,
                                      .shared = record->shared,
                                      .ineligible = record->ineligible};
    struct program_function *const function = &program->functions[program->function_count - 1];
    for (size_t i = 0; i < function->place_count; i++)
        if (function->places[i].unit == definition->unit)
            return;
    *ARENA_PUSH(function->places, function->place_count) =
        (struct place){definition->unit, record->hash, record->sketch, record->size > 0};
    const struct decision *const pin = plan_find_function(
        &program->pins, program->units[definition->unit].name, record->name, record->shared, false);
    function->fixed |=
        (pin && !decision_is_catch_all(pin)) || (record->ineligible && function->place_count == 1);
    hash_add_string(&program->sources, record->hash);
}

void program_read_functions(const struct trial_log *trial_log, const struct object *files,
                            size_t file_count, struct program *program)
{
    struct object all = {0};
    for (size_t i = 0; i < file_count; i++)
        for (size_t j = 0; j < files[i].count; j++)
            *ARENA_PUSH(all.symbols, all.count) = files[i].symbols[j];
    if (all.count > 0)
        qsort(all.symbols, all.count, sizeof *all.symbols, compare_symbols);
    bool stripped = all.count == 0;
    for (size_t i = 0; i < file_count; i++)
        stripped |= files[i].stripped;

    struct definition *definitions = NULL;
    size_t count = 0;
    for (const struct build_record *it = trial_log->builds;
         it < trial_log->builds + trial_log->build_count; it++) {
        struct program_unit *const unit =
            is_compile(it) ? program_find_unit(program, it->source) : NULL;
        if (!unit)
            continue;
        const struct strings defined = strings_split(it->defined ? it->defined : "", " ");
        strings_extend(&unit->defined, &defined);
        strings_sort_unique(&unit->defined);
        unit->lto = strstr(it->mode, "lto");
        unit->profiled = strstr(it->mode, "pgo");
        /* With no probe, there are no sizes to go by. */
        if (!string_equal(it->compiler, program->compiler) ||
            !(stripped || unit->lto || unit->profiled || is_linked(it, &all)))
            continue;
        unit->live = true;
        unit->cplusplus = string_equal(it->language, "c++");
        for (size_t i = 0; i < it->count; i++)
            *ARENA_PUSH(definitions, count) =
                (struct definition){&it->functions[i], (size_t)(unit - program->units)};
    }
    if (count > 0)
        qsort(definitions, count, sizeof *definitions, compare_definitions);
    for (size_t i = 0; i < count; i++)
        add_definition(program, &definitions[i]);
}

static int compare_functions(const void *left, const void *right)
{
    return strcmp(((const struct program_function *)left)->name,
                  ((const struct program_function *)right)->name);
}

size_t program_find(const struct program *program, const char *name)
{
    const struct program_function key = {.name = name};
    const struct program_function *found =
        program->function_count == 0 ? NULL
                                     : bsearch(&key, program->functions, program->function_count,
                                               sizeof key, compare_functions);
    while (found && found > program->functions && string_equal(found[-1].name, name))
        found--;
    return found ? (size_t)(found - program->functions) : SIZE_MAX;
}

static bool is_named(const struct program *program, size_t function, const char *name)
{
    return function < program->function_count &&
           string_equal(program->functions[function].name, name);
}

const char *program_unit_name(const struct program *program, size_t function)
{
    return program->units[program->functions[function].places[0].unit].name;
}

size_t program_find_in_unit(const struct program *program, const char *unit, const char *name)
{
    for (size_t i = program_find(program, name); is_named(program, i, name); i++)
        if (string_equal(program_unit_name(program, i), unit))
            return i;
    return SIZE_MAX;
}

size_t program_find_symbol(const struct program *program, const struct object_symbol *symbol)
{
    const size_t first = program_find(program, symbol->origin);
    for (size_t i = first; program->separate_statics && is_named(program, i, symbol->origin); i++) {
        const struct program_function *const function = &program->functions[i];
        if (function->shared ||
            (symbol->file
                 ? string_equal(path_base(symbol->file), path_base(program_unit_name(program, i)))
                 : !function->features.of[SOURCE_IS_STATIC]))
            return i;
    }
    return program->separate_statics ? SIZE_MAX : first;
}
