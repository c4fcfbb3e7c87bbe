#include "ccwrap/link/report.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/lto_log.h"

/* The name under which the cache's table of latest compiles lists this IR, in place of a path. */
static const char *name_in_cache(const struct embedded_ir *ir)
{
    return string_format("lto:%s:%s", hash_to_string(ir->digest), ir->unit);
}

void lto_report_compile(struct call *call, const struct unit_setup *setup,
                        const struct embedded_ir *ir)
{
    cache_note_latest(&call->cache, name_in_cache(ir), setup->key);
}

/* The compile's own record stays as it is. A copy with the note becomes the latest. */
static void note_in_build_record(struct cache *cache, const struct link_input *input,
                                 const char *output)
{
    struct build_record record;
    struct build_record latest;
    if (!cache_find_latest(cache, name_in_cache(&input->ir), &record) ||
        !cache_find_latest(cache, record.source, &latest))
        return;
    const char *const start = string_format("the link of %s left it out of LTO: ", output);
    if (input->left_out)
        record.note = string_format("%s%s%s%s", start, input->left_out, record.note ? "; " : "",
                                    record.note ? record.note : "");
    else if (!latest.note || !string_after(latest.note, start))
        return;
    struct text text = {0};
    record_write(&(const struct record){RECORD_BUILD, .build = record}, &text);
    const struct hash key = hash_bytes(text.data, text.length);
    cache_put(cache, cache_key(TABLE_BUILD, key), text);
    cache_note_latest(cache, record.source, key);
    if (record.object)
        cache_note_latest(cache, record.object, key);
}

static void report_inputs(struct call *call, const struct link_inputs *inputs, const char *output)
{
    const char *const folder = call->mode.private_folder;
    for (const struct link_input *it = inputs->items; it < inputs->items + inputs->count; it++) {
        if (it->has_ir && !folder)
            note_in_build_record(&call->cache, it, path_base(output));
        if (it->has_ir && !it->left_out && folder)
            lto_log_add_included(folder, it->ir.unit);
        if (it->left_out && folder)
            lto_log_add(folder,
                        &(const struct lto_omission){it->ir.unit, path_base(output), it->left_out});
    }
}

static const char *shared_allocator(const struct link *link)
{
    struct dynamic_interface library;
    return link->decision.choices.of[KNOB_ALLOCATOR] && link->allocator.is_shared &&
                   dynamic_read(link->allocator.path, &library)
               ? library.soname
               : NULL;
}

void link_report(struct call *call, const struct link *link)
{
    const struct link_inputs *const inputs = &link->inputs;
    const struct choices *const done = choices_copy(&link->decision.choices);
    struct hash contents = {0};
    file_hash(link->output, &contents);
    struct link_record record = {
        .id = link->output,
        .unit = link->name,
        .output = link->output,
        .output_hash = hash_to_string(contents),
        .compiler = call->toolchain.name,
        .choices = done,
        .origin = done || (link->decision.origin == ORIGIN_PLAN && link->notes.count == 1)
                      ? link->decision.origin
                      : ORIGIN_NONE,
        .note = strings_join(&link->notes, RECORD_NOTE_SEPARATOR),
        .library = shared_allocator(link),
        .features =
            link->features.of[LINK_CODE_BYTES] > 0 ? link_features_format(&link->features) : NULL,
    };
    for (const struct link_input *it = inputs->items; it < inputs->items + inputs->count; it++)
        if (it->has_ir)
            *ARENA_PUSH(record.functions, record.count) = (struct function_record){
                .unit = it->ir.unit, .name = RECORD_WHOLE_FILE, .note = it->left_out};
    report_inputs(call, inputs, link->output);
    cache_note_link(&call->cache, &record);
    call->link_record = record;
}
