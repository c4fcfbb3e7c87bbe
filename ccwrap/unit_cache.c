/* A unit's entry lists every header with its file_signature() and the hash of its contents, so that
 * a hit needs no preprocessor. A header is unchanged if its signature is the same, or failing that,
 * if its contents are. */
#include "ccwrap/unit_cache.h"

#include "ccwrap/decide/libc.h"

#include "base/files/file.h"
#include "base/pack.h"
#include "ccwrap/include_folders.h"

/* A file younger than this could change again and keep its signature. */
static const double racy_seconds = 2;

/* Changes with the layout of the entry. */
static const struct hash layout = {4, 0};

static struct hash entry_key(const struct unit_setup *setup)
{
    struct hash key = setup->key;
    hash_add(&key, layout);
    return cache_key(TABLE_UNIT, key);
}

static bool file_is_unchanged(struct unpacker *in, struct strings *paths)
{
    const char *const path = unpack_string(in);
    strings_add(paths, path);
    const struct hash signature = unpack_hash(in);
    const struct hash contents = unpack_hash(in);
    struct hash now = file_signature(path);
    return hash_equal(signature, now) || (file_hash(path, &now) && hash_equal(contents, now));
}

/* Adds the files' paths to `paths`. */
static bool files_are_unchanged(struct unpacker *in, struct strings *paths)
{
    for (size_t left = unpack_count(in, 1); left > 0; left--)
        if (!file_is_unchanged(in, paths))
            return false;
    return true;
}

static void pack_job(const struct unit_job *job, struct text *out)
{
    pack_string(out, job->lines.data ? job->lines.data : "");
    pack_string(out, choices_to_string(&job->options));
    pack_string(out, choices_to_string(&job->file.decision.choices));
    pack_string(out, job->file.shared_profile ? job->file.shared_profile : "");
    pack_number(out, job->file.lost_profile, 1);
    pack_number(out, job->file.pads_branches, 1);
    pack_number(out, job->file.tuned, 1);
    pack_number(out, job->file.verified, 1);
    pack_number(out, job->plain_us, 8);
    pack_number(out, job->asks, 1);
    pack_string(out, job->answers.data ? job->answers.data : "");
    pack_hash(out, job->answer_inputs);
    pack_number(out, job->draws_diagnostic, 1);
}

static struct unit_job unpack_job(struct unpacker *in)
{
    struct unit_job job = {0};
    text_add(&job.lines, unpack_string(in));
    if (!choices_parse(SCOPE_FUNCTION, unpack_string(in), &job.options))
        in->failed = true;
    if (!choices_parse(SCOPE_FILE, unpack_string(in), &job.file.decision.choices))
        in->failed = true;
    const char *const shared_profile = unpack_string(in);
    job.file.shared_profile = *shared_profile ? shared_profile : NULL;
    job.file.lost_profile = unpack_number(in, 1);
    job.file.pads_branches = unpack_number(in, 1);
    job.file.tuned = unpack_number(in, 1);
    job.file.verified = unpack_number(in, 1);
    job.plain_us = unpack_number(in, 8);
    job.asks = unpack_number(in, 1);
    text_add(&job.answers, unpack_string(in));
    job.answer_inputs = unpack_hash(in);
    job.draws_diagnostic = unpack_number(in, 1);
    return job;
}

bool unit_cache_lookup(struct call *call, const struct unit_setup *setup, struct unit_job *job,
                       struct unit_result *result)
{
    struct text value = {0};
    if (settings_is(&setup->project.settings, SETTING_RECACHE, "true") ||
        !cache_get(&call->cache, entry_key(setup), &value))
        return false;
    struct unpacker in = {value.data, value.length, false};
    struct strings headers = {0};
    if (!hash_equal(unpack_hash(&in), setup->source_hash) || !files_are_unchanged(&in, &headers) ||
        !include_folders_are_unchanged(&in, &headers) ||
        !files_are_unchanged(&in, &(struct strings){0}))
        return false;
    const bool failed = unpack_number(&in, 1);
    const size_t changed = (size_t)unpack_number(&in, 4);
    const struct unit_job stored = unpack_job(&in);
    if (in.failed)
        return false;
    *job = stored;
    *result = (struct unit_result){.cache_hit = true, .failed = failed, .changed = changed};
    if (call->cache.renewed) /* what `mlcc explain` shows must last as long as the unit does */
        cache_get(&call->cache, cache_key(TABLE_BUILD, setup->key), &(struct text){0});
    return true;
}

/* Returns false if the file has changed since the call began, and so may not be the one that was
 * read. */
static bool pack_file(const struct call *call, const char *path, struct text *out)
{
    static const struct hash never_matches = {1, 0};
    const struct hash signature = file_signature(path);
    const double changed = file_change_time(path);
    const bool old_enough = changed < call->started - racy_seconds;
    /* System headers are many, and are replaced only by upgrades, so their signatures are
     * enough. */
    struct hash contents = {0};
    if (!old_enough || !string_after(path, "/usr/"))
        file_hash(path, &contents);
    pack_string(out, path);
    pack_hash(out, old_enough ? signature : never_matches);
    pack_hash(out, contents);
    return changed <= call->started;
}

static bool pack_files(const struct call *call, const struct strings *paths, struct text *out)
{
    bool unchanged = true;
    pack_number(out, paths->count, 4);
    for (size_t i = 0; i < paths->count; i++)
        unchanged &= pack_file(call, paths->items[i], out);
    return unchanged;
}

void unit_cache_store(struct call *call, const struct unit *unit, struct text build_record)
{
    cache_put(&call->cache, cache_key(TABLE_BUILD, unit->setup.key), build_record);
    struct text value = {0};
    bool unchanged = file_change_time(unit->setup.source) <= call->started;
    pack_hash(&value, unit->setup.source_hash);
    unchanged &= pack_files(call, &unit->analysis.code.headers, &value);
    include_folders_pack(&call->command.options, unit->setup.source, &unit->analysis.code.headers,
                         call->started - racy_seconds, &value);
    unchanged &= pack_files(call, &unit->analysis.dependencies, &value);
    pack_number(&value, unit->result.failed, 1);
    pack_number(&value, unit->result.changed, 4);
    pack_job(&unit->job, &value);
    if (unchanged && !call->run_failed)
        cache_put(&call->cache, entry_key(&unit->setup), value);
    else
        unit_cache_invalidate(call, &unit->setup);
}

void unit_cache_invalidate(struct call *call, const struct unit_setup *setup)
{
    cache_put(&call->cache, entry_key(setup), (struct text){0});
}

static struct hash decision_key(const struct call *call, const struct unit_setup *setup,
                                const struct unit_analysis *analysis, struct hash key,
                                const char *name)
{
    hash_add_string(&key, MLCC_VERSION);
    hash_add_string(&key, setup->name);
    hash_add_string(&key, name);
    hash_add(&key, setup->options_hash);
    hash_add(&key, call->toolchain.signature);
    hash_add(&key, setup->model_id);
    hash_add(&key, setup->settings_hash);
    hash_add_bytes(&key, analysis->exclusions.data, analysis->exclusions.length);
    hash_add_string(&key, analysis->cpu.name);
    hash_add_number(&key, analysis->sampled);
    hash_add_number(&key, setup->objective);
    hash_add_number(&key, setup->effort);
    return cache_key(TABLE_FUNCTION, key);
}

static bool lookup(struct call *call, const struct unit_setup *setup, struct hash key,
                   struct function_record *decided)
{
    struct text value = {0};
    struct function_record stored;
    const char *invalid = NULL;
    if (setup->reproducible || !cache_get(&call->cache, key, &value) ||
        !function_record_parse(value.data, &stored, &invalid) || invalid)
        return false;
    stored.cached = 1;
    *decided = stored;
    return true;
}

static void store_decision(struct call *call, struct hash key,
                           const struct function_record *decided)
{
    if (call->run_failed)
        return;
    struct text value = {0};
    function_record_write(decided, &value);
    cache_put(&call->cache, key, value);
}

/* A decision that is made during the compile also depends on what was inlined into the function. */
static struct hash function_key(const struct call *call, const struct unit_setup *setup,
                                const struct unit_analysis *analysis,
                                const struct function_record *function)
{
    struct hash key = {0};
    hash_add_string(&key, function->hash);
    hash_add_number(&key, libc_may_inline_stdio(setup, analysis));
    if (analysis->asks)
        hash_add_bytes(&key, function->features.of + IR_BLOCKS,
                       (FEATURE_COUNT - IR_BLOCKS) * sizeof *function->features.of);
    return decision_key(call, setup, analysis, key, function->name);
}

bool function_cache_lookup(struct call *call, const struct unit_setup *setup,
                           const struct unit_analysis *analysis, struct function_record *function)
{
    const uint64_t line = function->line;
    const bool found = lookup(call, setup, function_key(call, setup, analysis, function), function);
    function->line = line;
    call->counts.of[found ? COUNTER_FUNCTION_HITS : COUNTER_FUNCTION_MISSES]++;
    return found;
}

void function_cache_store(struct call *call, const struct unit_setup *setup,
                          const struct unit_analysis *analysis,
                          const struct function_record *function)
{
    store_decision(call, function_key(call, setup, analysis, function), function);
}
