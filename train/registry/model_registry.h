/* The promoted models and what became of each retraining. A model's file is never changed: a link
 * says which is in force, and replacing that link is the one step that a change consists of. */
#ifndef MLCC_TRAIN_REGISTRY_MODEL_REGISTRY_H
#define MLCC_TRAIN_REGISTRY_MODEL_REGISTRY_H

#include "base/settings.h"
#include "cache/record.h"

#define EVENT_PROMOTED "promoted"
#define EVENT_DECLINED "declined"
#define EVENT_ROLLED_BACK "rolled_back"
#define MODEL_REGISTRY_BUNDLED "bundled"

/* An event is a record. Its `model` is in force after it and its `previous` before; both are a
 * model's id or MODEL_REGISTRY_BUNDLED. Its id is a digest of all that the last retraining had to
 * go by.
 */
struct model_registry {
    const char *link, *folder;
    const char *current;         /* as those, or "damaged" */
    struct event_record *events; /* the oldest first */
    size_t count;
    struct strings problems;
};

/* Fails if there is no folder for it. */
bool model_registry_read(const struct settings *settings, struct model_registry *registry);
/* The same, once no other process may change it. The lock lasts as long as this process. `waiting`
 * is called if it has to wait. */
bool model_registry_lock(const struct settings *settings, void (*waiting)(void),
                         struct model_registry *registry);

/* The file of a promoted model. It is deleted once the model is no longer among the latest. */
const char *model_registry_file(const struct model_registry *registry, const char *model);

/* Adds the event, with its time and `previous`, and puts its model in force. `bytes` are those of a
 * new model, or NULL. */
bool model_registry_commit(struct model_registry *registry, struct event_record event,
                           const struct text *bytes);

/* Goes back to the model that `name` starts, or with NULL to the one before the current one. */
bool model_registry_roll_back(struct model_registry *registry, const char *name);

#endif
