/* The promoted models, and the history of retrainings and rollbacks. A model's file is never
 * changed. A symbolic link names the model in force, so switching models is one atomic replacement
 * of that link. Functions that fail set the last error. */
#ifndef MLCC_TRAIN_REGISTRY_MODEL_REGISTRY_H
#define MLCC_TRAIN_REGISTRY_MODEL_REGISTRY_H

#include "base/settings.h"
#include "cache/feedback/record.h"

#define EVENT_PROMOTED "promoted"
#define EVENT_DECLINED "declined"
#define EVENT_ROLLED_BACK "rolled_back"
#define MODEL_REGISTRY_BUNDLED "bundled"

/* The registry, read into the arena. In an event, `model` is the model in force after it and
 * `previous` the one before; each is a model's id or MODEL_REGISTRY_BUNDLED. An event's id is a
 * digest of the input of the latest retraining, which tells the next whether anything is new. */
struct model_registry {
    const char *link, *folder;   /* the paths of the link and of its folder */
    const char *current;         /* a model's id, MODEL_REGISTRY_BUNDLED or "damaged" */
    struct event_record *events; /* the oldest first */
    size_t count;
    struct strings problems; /* about events that could not be read */
};

/* Reads the registry without locking it. Fails only if there is no home folder and no MLCC_DIR. */
bool model_registry_read(const struct settings *settings, struct model_registry *registry);
/* Locks the registry against other writers, and then reads it. The lock lasts as long as this
 * process. `waiting` is called first if another process holds it. */
bool model_registry_lock(const struct settings *settings, void (*waiting)(void),
                         struct model_registry *registry);

/* Returns the path of the promoted model with this id. Only the latest few models' files are
 * kept. */
const char *model_registry_file(const struct model_registry *registry, const char *model);

/* Adds the event, filling in its time and `previous`, and puts its model in force. `bytes` is the
 * contents of a new model, or NULL. The registry must be locked. */
bool model_registry_commit(struct model_registry *registry, struct event_record event,
                           const struct text *bytes);

/* Goes back to the model whose id starts with `name`, or with NULL to the one before the current
 * one. The registry must be locked. */
bool model_registry_roll_back(struct model_registry *registry, const char *name);

#endif
