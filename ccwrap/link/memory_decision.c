#include "ccwrap/link/memory_decision.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "extract/elf/link_features.h"
#include "predict/rules/link.h"

#include <string.h>

/* What the cache keeps for a link. */
struct link_prediction {
    struct link_features features;
    struct link_effects effects;
    uint64_t is_made; /* else there is no model, or it has no part for links */
};

/* The objects that the link would add are made for mlcc's own architecture and for glibc. */
static const char *reason_against_memory(const struct call *call, const struct link *link)
{
    struct dynamic_interface own;
    dynamic_read(layout_path(LAYOUT_MEMORY_COUNTER), &own);
    if (own.machine != link->plain.machine || link_command_has(&link->command, "--sysroot*"))
        return "the program is for another system";
    const bool has_glibc = link->is_static ? !strstr(call->toolchain.name, "musl") &&
                                                 call->command.driver_setup.count == 0
                                           : strings_contain(&link->plain.needed, "libc.so.6");
    return has_glibc ? NULL : "the program does not use glibc";
}

static void read_heap_use(struct link *link)
{
    struct heap_use *const use = &link->heap_use;
    const struct strings wrapped = link_command_values(&link->command, "wrap");
    for (size_t i = 0; i < wrapped.count; i++)
        heap_use_add_symbol(use, "the link", string_format("__wrap_%s", wrapped.items[i]), true);
    if (link_command_has(&link->command, "-fsanitize=*"))
        *use = (struct heap_use){.own_heap = "the link has a sanitizer", .has_sanitizer = true};
    for (const struct link_input *it = link->inputs.items;
         it < link->inputs.items + link->inputs.count; it++)
        for (size_t i = 0; i < it->linkage.count; i++)
            if (!it->linkage.symbols[i].local)
                heap_use_add_symbol(use, it->member ? it->member : it->path,
                                    it->linkage.symbols[i].name, it->linkage.symbols[i].defined);
    heap_use_add_file(use, link->output);
    for (size_t i = 0; i < link->inputs.libraries.count; i++)
        heap_use_add_file(use, link->inputs.libraries.items[i]);
}

/* A model from before there was a part for links borrows the bundled model's. */
static bool load_link_model(const char *path, struct link_model *link_model)
{
    struct model model;
    if (!model_load(path, &model, &(struct hash){0}))
        return false;
    *link_model = model.link;
    if (model.link.programs == 0 &&
        model_load(layout_path(LAYOUT_MODEL), &model, &(struct hash){0}))
        *link_model = model.link;
    return link_model->programs > 0;
}

static struct link_prediction predict(struct call *call, const struct link *link)
{
    const struct strings *const libraries = &link->inputs.libraries;
    const char *const model = model_path(&link->project);
    struct hash key = {0};
    struct hash part = {0};
    file_hash(link->output, &key);
    hash_add_string(&key, MLCC_VERSION);
    if (model && model_identify(model, &part))
        hash_add(&key, part);
    for (size_t i = 0; i < libraries->count; i++)
        hash_add(&key, file_signature(libraries->items[i]));
    key = cache_key(TABLE_LINK_PREDICTION, key);

    struct link_prediction prediction = {0};
    struct text value = {0};
    if (!settings_is(&link->project.settings, SETTING_RECACHE, "true") &&
        cache_get(&call->cache, key, &value) && value.length == sizeof prediction) {
        call->counts.of[COUNTER_LINK_HITS]++;
        return *(struct link_prediction *)memcpy(&prediction, value.data, sizeof prediction);
    }
    link_features_add(link->output, &prediction.features);
    for (size_t i = 0; i < libraries->count; i++)
        link_features_add(libraries->items[i], &prediction.features);
    struct link_model link_model;
    prediction.is_made = model && load_link_model(model, &link_model);
    if (prediction.is_made)
        prediction.effects = link_model_predict(&link_model, &prediction.features);
    value.length = 0;
    text_append(&value, &prediction, sizeof prediction);
    cache_put(&call->cache, key, value);
    return prediction;
}

/* Returns why the program cannot have the allocator in `choices`, or else sets the link's. */
static const char *find_allocator(struct call *call, struct link *link,
                                  const struct choices *choices)
{
    const char *const name = link_allocator_name(choices);
    const char *const against = heap_use_against_allocator(&link->heap_use);
    if (against)
        return against;
    /* See integration/memory_runtime/operator_new.c, which asks the dynamic loader. */
    if (string_equal(name, "mimalloc") && link->heap_use.may_use_new &&
        (link->is_static || link_command_has(&link->command, "-static-libstdc++")))
        return "mimalloc needs a shared C++ library to report a lack of memory";
    cache_close(&call->cache);
    link->allocator = allocator_find(&call->compiler, name, link->is_static);
    if (link->allocator.path)
        return NULL;
    return link->is_static ? string_format("this machine has no static copy of %s", name)
                           : allocator_missing(name);
}

static void choose_by_model(struct call *call, struct link *link, const struct consent *consent,
                            const struct link_prediction *prediction)
{
    bool tried[LINK_CANDIDATE_COUNT] = {0};
    bool refused = false;
    for (size_t i; (i = link_effects_best(&prediction->effects, tried)) < LINK_CANDIDATE_COUNT;) {
        const struct choices candidate = link_candidate(i);
        tried[i] = true;
        if (!link_is_allowed(&candidate, consent))
            continue;
        const char *const against =
            candidate.of[KNOB_ALLOCATOR] ? find_allocator(call, link, &candidate) : NULL;
        if (against && !refused)
            strings_add(&link->notes,
                        string_format("%s is withheld, because %s",
                                      choices_option(&candidate, KNOB_ALLOCATOR), against));
        refused |= against != NULL;
        if (against)
            continue;
        choices_merge(&link->decision.choices, &candidate);
        link->decision.origin = ORIGIN_MODEL;
        strings_add(&link->notes, string_format("the model expects a speed-up of %.2f from %s",
                                                portable_exp(prediction->effects.of[i].gain),
                                                choices_to_string(&candidate)));
        return;
    }
    if (!refused)
        strings_add(&link->notes,
                    prediction->is_made
                        ? "the model expects too little from another allocator or huge pages"
                        : "no model is in use");
}

void memory_decide(struct call *call, struct link *link, const struct consent *consent)
{
    struct choices *const choices = &link->decision.choices;
    if (link->is_library)
        choices->of[KNOB_ALLOCATOR] = choices->of[KNOB_HUGE_PAGES] = 0;
    const bool by_model =
        consent && !link->is_library && !link->for_size &&
        !settings_is(&link->project.settings, SETTING_OBJECTIVE, "compile-time") &&
        (consent_has(consent, "allocator") || consent_has(consent, "huge-pages"));
    if (!by_model && !choices->of[KNOB_ALLOCATOR] && !choices->of[KNOB_HUGE_PAGES])
        return;
    const char *const against = reason_against_memory(call, link);
    if (against) {
        choices->of[KNOB_ALLOCATOR] = choices->of[KNOB_HUGE_PAGES] = 0;
        strings_add(&link->notes, string_format("its memory is left alone, because %s", against));
        return;
    }
    read_heap_use(link);
    if (by_model || call->mode.private_folder) {
        const struct link_prediction prediction = predict(call, link);
        link->features = prediction.features;
        if (by_model)
            choose_by_model(call, link, consent, &prediction);
    }
    const char *const against_allocator =
        !by_model && choices->of[KNOB_ALLOCATOR] ? find_allocator(call, link, choices) : NULL;
    if (against_allocator)
        link_withhold(link, KNOB_ALLOCATOR, against_allocator);
    if (link->heap_use.has_sanitizer)
        link_withhold(link, KNOB_HUGE_PAGES, link->heap_use.own_heap);
    else if (choices->of[KNOB_HUGE_PAGES] && link->heap_use.own_heap)
        strings_add(&link->notes, string_format("only its static data gets huge pages, because %s",
                                                link->heap_use.own_heap));
}
