#include "train/registry/model_registry.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/feedback/record_stream.h"
#include "predict/model/model.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum { MODELS_KEPT = 10, EVENTS_KEPT = 1000 };

static const char history_name[] = "history", model_suffix[] = ".model";

static bool is_model_name(const char *name)
{
    return string_equal(name, MODEL_REGISTRY_BUNDLED) ||
           (name && *name && !name[strspn(name, "0123456789abcdef")]);
}

static void add_event(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    struct model_registry *const registry = context;
    const struct event_record *const event = &record->event;
    if (record->kind == RECORD_EVENT && event->outcome && event->previous &&
        is_model_name(event->model))
        *ARENA_PUSH(registry->events, registry->count) = *event;
}

static bool locate(const struct settings *settings, struct model_registry *registry)
{
    *registry = (struct model_registry){.link = model_promoted_path(settings),
                                        .current = MODEL_REGISTRY_BUNDLED};
    registry->folder = registry->link ? path_directory(registry->link) : NULL;
    return registry->link || error_set("there is no home folder to keep models in; set MLCC_DIR");
}

bool model_registry_read(const struct settings *settings, struct model_registry *registry)
{
    if (!locate(settings, registry))
        return false;
    struct hash id;
    if (access(registry->link, F_OK) == 0)
        registry->current = model_identify(registry->link, &id) ? hash_to_string(id) : "damaged";
    const char *const path = path_join(registry->folder, history_name);
    struct text contents = {0};
    if (file_read(path, &contents))
        record_scan(&contents, path, add_event, registry, &registry->problems);
    /* An event is written before it takes effect, and the process may have been killed between. */
    const struct event_record *const last =
        registry->count > 0 ? &registry->events[registry->count - 1] : NULL;
    if (last && !string_equal(last->model, registry->current) &&
        string_equal(last->previous, registry->current))
        registry->count--;
    return true;
}

bool model_registry_lock(const struct settings *settings, void (*waiting)(void),
                         struct model_registry *registry)
{
    if (!locate(settings, registry) || !directory_make(registry->folder))
        return false;
    const char *const path = path_join(registry->folder, "lock");
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_from_errno("create", path);
    if (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        waiting();
        if (flock(fd, LOCK_EX) != 0)
            return error_from_errno("lock", path);
    }
    return model_registry_read(settings, registry);
}

const char *model_registry_file(const struct model_registry *registry, const char *model)
{
    return string_format("%s/%s%s", registry->folder, model, model_suffix);
}

static bool put_in_force(const struct model_registry *registry, const char *model)
{
    if (string_equal(model, MODEL_REGISTRY_BUNDLED))
        return unlink(registry->link) == 0 || errno == ENOENT ||
               error_from_errno("remove", registry->link);
    const char *const next = string_format("%s.next", registry->link);
    unlink(next);
    return (symlink(path_base(model_registry_file(registry, model)), next) == 0 &&
            rename(next, registry->link) == 0) ||
           error_from_errno("replace", registry->link);
}

/* Removes all but the latest models' files, and any that a killed retraining left half written. */
static void remove_old_models(const struct model_registry *registry)
{
    struct strings kept = {0};
    for (size_t i = registry->count; i-- > 0 && kept.count < MODELS_KEPT;) {
        const char *const name =
            path_base(model_registry_file(registry, registry->events[i].model));
        if (!strings_contain(&kept, name))
            strings_add(&kept, name);
    }
    struct strings names = {0};
    directory_list(registry->folder, &names);
    for (size_t i = 0; i < names.count; i++)
        if (strspn(names.items[i], "0123456789abcdef") == 32 &&
            string_after(names.items[i] + 32, model_suffix) &&
            !strings_contain(&kept, names.items[i]))
            unlink(path_join(registry->folder, names.items[i]));
}

bool model_registry_commit(struct model_registry *registry, struct event_record event,
                           const struct text *bytes)
{

    event.time = (uint64_t)time(NULL);
    event.previous = registry->current;
    *ARENA_PUSH(registry->events, registry->count) = event;
    struct text contents = {0};
    for (size_t i = registry->count > EVENTS_KEPT ? registry->count - EVENTS_KEPT : 0;
         i < registry->count; i++)
        record_write(&(const struct record){RECORD_EVENT, .event = registry->events[i]}, &contents);
    const bool changes = !string_equal(event.outcome, EVENT_DECLINED);
    if ((bytes &&
         !file_publish(model_registry_file(registry, event.model), bytes->data, bytes->length)) ||
        !file_publish(path_join(registry->folder, history_name), contents.data, contents.length) ||
        (changes && !put_in_force(registry, event.model)))
        return false;
    registry->current = event.model;
    if (changes)
        remove_old_models(registry);
    return true;
}

static bool is_usable(const struct model_registry *registry, const char *name)
{
    struct model model;
    struct hash id;
    return string_equal(name, MODEL_REGISTRY_BUNDLED) ||
           (is_model_name(name) && model_load(model_registry_file(registry, name), &model, &id));
}

/* Returns the model that the current one replaced, skipping any that is gone or damaged. */
static const char *model_before(const struct model_registry *registry)
{
    const char *model = registry->current;
    /* A model too damaged to name is still the last that was put in force. */
    if (!is_model_name(model) && registry->count > 0)
        model = registry->events[registry->count - 1].model;
    for (size_t i = registry->count; i-- > 0;) {
        const struct event_record *const event = &registry->events[i];
        if (!string_equal(event->outcome, EVENT_PROMOTED) || !string_equal(event->model, model))
            continue;
        model = event->previous;
        if (is_usable(registry, model))
            return model;
    }
    return MODEL_REGISTRY_BUNDLED;
}

static const char *model_named(const struct model_registry *registry, const char *name)
{
    const char *found = string_equal(name, MODEL_REGISTRY_BUNDLED) ? MODEL_REGISTRY_BUNDLED : NULL;
    for (size_t i = 0; *name && i < registry->count; i++) {
        const char *const model = registry->events[i].model;
        if (!string_after(model, name) || string_equal(model, MODEL_REGISTRY_BUNDLED))
            continue;
        if (found && !string_equal(found, model)) {
            error_set("more than one model starts with '%s'", name);
            return NULL;
        }
        found = model;
    }
    if (!found)
        error_set("there is no model '%s'; see 'mlcc-retrain models'", name);
    return found && is_usable(registry, found) ? found : NULL;
}

bool model_registry_roll_back(struct model_registry *registry, const char *name)
{
    if (!name && string_equal(registry->current, MODEL_REGISTRY_BUNDLED))
        return error_set("the bundled model is in force, and there is none before it");
    const char *const model = name ? model_named(registry, name) : model_before(registry);
    /* The digest stays, so that the next retraining does not promote the same model again. */
    const char *const digest =
        registry->count > 0 ? registry->events[registry->count - 1].id : "none";
    return model &&
           model_registry_commit(
               registry,
               (struct event_record){.id = digest, .outcome = EVENT_ROLLED_BACK, .model = model},
               NULL);
}
