#include "train/registry/model_registry.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "cache/record_stream.h"
#include "predict/model/model.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum { MODELS_KEPT = 10, EVENTS_KEPT = 1000 };

static const char model_registry_name[] = "history", model_suffix[] = ".model";

static bool is_model_name(const char *name)
{
    return string_equal(name, MODEL_REGISTRY_BUNDLED) ||
           (name && *name && !name[strspn(name, "0123456789abcdef")]);
}

static void add_event(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    struct history *const history = context;
    const struct event_record *const event = &record->event;
    if (record->kind == RECORD_EVENT && event->outcome && event->previous &&
        is_model_name(event->model))
        *ARENA_PUSH(history->events, history->count) = *event;
}

static bool locate(const struct settings *settings, struct history *history)
{
    *history =
        (struct history){.link = model_promoted_path(settings), .current = MODEL_REGISTRY_BUNDLED};
    history->folder = history->link ? path_directory(history->link) : NULL;
    return history->link || error_set("there is no home folder to keep models in; set MLCC_DIR");
}

bool model_registry_read(const struct settings *settings, struct history *history)
{
    if (!locate(settings, history))
        return false;
    struct hash id;
    if (access(history->link, F_OK) == 0)
        history->current = model_identify(history->link, &id) ? hash_to_string(id) : "damaged";
    const char *const path = path_join(history->folder, model_registry_name);
    struct text contents = {0};
    if (file_read(path, &contents))
        record_scan(&contents, path, add_event, history, &history->problems);
    /* An event is written before it takes effect, and the process may have been killed between. */
    const struct event_record *const last =
        history->count > 0 ? &history->events[history->count - 1] : NULL;
    if (last && !string_equal(last->model, history->current) &&
        string_equal(last->previous, history->current))
        history->count--;
    return true;
}

bool model_registry_lock(const struct settings *settings, void (*waiting)(void),
                         struct history *history)
{
    if (!locate(settings, history) || !directory_make(history->folder))
        return false;
    const char *const path = path_join(history->folder, "lock");
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_from_errno("create", path);
    if (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        waiting();
        if (flock(fd, LOCK_EX) != 0)
            return error_from_errno("lock", path);
    }
    return model_registry_read(settings, history);
}

const char *model_registry_file(const struct history *history, const char *model)
{
    return string_format("%s/%s%s", history->folder, model, model_suffix);
}

static bool put_in_force(const struct history *history, const char *model)
{
    if (string_equal(model, MODEL_REGISTRY_BUNDLED))
        return unlink(history->link) == 0 || errno == ENOENT ||
               error_from_errno("remove", history->link);
    const char *const next = string_format("%s.next", history->link);
    unlink(next);
    return (symlink(path_base(model_registry_file(history, model)), next) == 0 &&
            rename(next, history->link) == 0) ||
           error_from_errno("replace", history->link);
}

/* Also what a killed retraining left half written. */
static void remove_old_models(const struct history *history)
{
    struct strings kept = {0};
    for (size_t i = history->count; i-- > 0 && kept.count < MODELS_KEPT;) {
        const char *const name = path_base(model_registry_file(history, history->events[i].model));
        if (!strings_contain(&kept, name))
            strings_add(&kept, name);
    }
    struct strings names = {0};
    directory_list(history->folder, &names);
    for (size_t i = 0; i < names.count; i++)
        if (strspn(names.items[i], "0123456789abcdef") == 32 &&
            string_after(names.items[i] + 32, model_suffix) &&
            !strings_contain(&kept, names.items[i]))
            unlink(path_join(history->folder, names.items[i]));
}

bool model_registry_commit(struct history *history, struct event_record event,
                           const struct text *bytes)
{

    event.time = (uint64_t)time(NULL);
    event.previous = history->current;
    *ARENA_PUSH(history->events, history->count) = event;
    struct text contents = {0};
    for (size_t i = history->count > EVENTS_KEPT ? history->count - EVENTS_KEPT : 0;
         i < history->count; i++)
        record_write(&(const struct record){RECORD_EVENT, .event = history->events[i]}, &contents);
    const bool changes = !string_equal(event.outcome, EVENT_DECLINED);
    if ((bytes &&
         !file_publish(model_registry_file(history, event.model), bytes->data, bytes->length)) ||
        !file_publish(path_join(history->folder, model_registry_name), contents.data,
                      contents.length) ||
        (changes && !put_in_force(history, event.model)))
        return false;
    history->current = event.model;
    if (changes)
        remove_old_models(history);
    return true;
}

static bool is_usable(const struct history *history, const char *name)
{
    struct model model;
    struct hash id;
    return string_equal(name, MODEL_REGISTRY_BUNDLED) ||
           (is_model_name(name) && model_load(model_registry_file(history, name), &model, &id));
}

/* Passes over any that is gone or damaged. */
static const char *model_before(const struct history *history)
{
    const char *model = history->current;
    /* A model too damaged to name is still the last that was put in force. */
    if (!is_model_name(model) && history->count > 0)
        model = history->events[history->count - 1].model;
    for (size_t i = history->count; i-- > 0;) {
        const struct event_record *const event = &history->events[i];
        if (!string_equal(event->outcome, EVENT_PROMOTED) || !string_equal(event->model, model))
            continue;
        model = event->previous;
        if (is_usable(history, model))
            return model;
    }
    return MODEL_REGISTRY_BUNDLED;
}

static const char *model_named(const struct history *history, const char *name)
{
    const char *found = string_equal(name, MODEL_REGISTRY_BUNDLED) ? MODEL_REGISTRY_BUNDLED : NULL;
    for (size_t i = 0; *name && i < history->count; i++) {
        const char *const model = history->events[i].model;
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
    return found && is_usable(history, found) ? found : NULL;
}

bool model_registry_roll_back(struct history *history, const char *name)
{
    if (!name && string_equal(history->current, MODEL_REGISTRY_BUNDLED))
        return error_set("the bundled model is in force, and there is none before it");
    const char *const model = name ? model_named(history, name) : model_before(history);
    /* The digest stays, so that the next night does not promote the same model again. */
    const char *const digest = history->count > 0 ? history->events[history->count - 1].id : "none";
    return model &&
           model_registry_commit(
               history,
               (struct event_record){.id = digest, .outcome = EVENT_ROLLED_BACK, .model = model},
               NULL);
}
