#include "predict/model/model.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/pack.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char magic[] = "mlcc model\n";

/* The magic, the version, the body's length and the body's hash. */
enum { HEADER_SIZE = sizeof magic + 4 + 8 + 16 };

/* The body is a list of named sections. Any may be missing, and an unknown one is skipped. */
static const char *const speed_names[BASE_COUNT][FAMILY_COUNT] = {
    {"gcc speed", "clang speed"}, {"gcc speed over O3", "clang speed over O3"}};
static const char *const size_names[SIZE_TARGET_COUNT] = {"gcc size", "clang size",
                                                          "gcc size for thumb"};
/* Give this section another name if its candidates or inputs change. */
static const char link_name[] = "link";
static const char networks_name[] = "networks", tuned_overrides_name[] = "lessons",
                  provenance_name[] = "provenance";

const struct size_model *model_for_size(const struct model *model, const char *compiler)
{
    const enum size_target target = size_target_of(compiler);
    const bool is_missing = target == SIZE_GCC_THUMB && model->sizes[target].count == 0;
    return &model->sizes[is_missing ? SIZE_GCC : target];
}

const char *model_promoted_path(const struct settings *settings)
{
    const char *const state = settings_state_directory(settings);
    return state ? path_join(state, "models/current.model") : NULL;
}

const char *model_path(const struct project *project)
{
    const struct settings *const settings = &project->settings;
    const bool pinned = project->plan_path || getenv("SOURCE_DATE_EPOCH");
    const char *const setting = settings_get(settings, SETTING_MODEL);
    if (string_equal(setting, "none"))
        return NULL;
    if (setting && !string_equal(setting, "bundled"))
        return setting;
    const char *const promoted = setting || pinned ? NULL : model_promoted_path(settings);
    /* The link is followed once, so a promotion in the middle of a compile changes nothing. */
    const char *const file =
        promoted && access(promoted, F_OK) == 0 ? path_resolve(promoted) : NULL;
    return file ? file : layout_path(LAYOUT_MODEL);
}

static bool read_header(struct unpacker *in, const char *path, uint64_t file_size, struct hash *id)
{
    const char *const start = unpack_bytes(in, sizeof magic);
    if (!start || memcmp(start, magic, sizeof magic) != 0)
        return error_set("'%s' is not an mlcc model", path);
    const uint64_t version = unpack_number(in, 4);
    const uint64_t length = unpack_number(in, 8);
    *id = unpack_hash(in);
    if (!in->failed && version != MODEL_VERSION)
        return error_set("'%s' is a model of format version %ju, but this mlcc reads %d", path,
                         (uintmax_t)version, MODEL_VERSION);
    return (!in->failed && file_size - HEADER_SIZE == length) ||
           error_set("the model '%s' is truncated or damaged", path);
}

bool model_identify(const char *path, struct hash *id)
{
    const int fd = file_open_regular(path);
    if (fd < 0)
        return false;
    char header[HEADER_SIZE];
    struct stat status = {0};
    const ssize_t got = fstat(fd, &status) == 0 ? read(fd, header, sizeof header) : 0;
    close(fd);
    return read_header(&(struct unpacker){header, got > 0 ? (size_t)got : 0, false}, path,
                       (uint64_t)status.st_size, id);
}

static void sizes_pack(struct text *out, const struct size_model *sizes)
{
    pack_strings(out, &sizes->candidates);
    scaler_pack(out, &sizes->scaler);
    pack_number(out, sizes->count, 4);
    text_append(out, sizes->feature_vectors, sizes->count * sizeof *sizes->feature_vectors);
    text_append(out, sizes->growths, sizes->count * sizes->candidates.count);
}

static void sizes_unpack(struct unpacker *in, struct size_model *sizes)
{
    sizes->candidates = unpack_strings(in);
    const struct feature_layout layout = scaler_unpack(in, &sizes->scaler);
    sizes->count = unpack_count(in, 1 + sizes->candidates.count);
    sizes->feature_vectors = feature_vectors_unpack(in, &layout, sizes->count);
    sizes->growths = unpack_bytes(in, sizes->count * sizes->candidates.count);
}

static void provenance_pack(struct text *out, const struct provenance *provenance)
{
    pack_hash(out, provenance->bundled);
    pack_number(out, provenance->seed, 8);
    pack_number(out, provenance->count, 4);
    for (size_t i = 0; i < provenance->count; i++)
        pack_number(out, provenance->records[i], 8);
}

static void provenance_unpack(struct unpacker *in, struct provenance *provenance)
{
    provenance->bundled = unpack_hash(in);
    provenance->seed = unpack_number(in, 8);
    provenance->count = unpack_count(in, 8);
    provenance->records = arena_alloc(provenance->count, sizeof *provenance->records);
    for (size_t i = 0; i < provenance->count; i++)
        provenance->records[i] = unpack_number(in, 8);
}

/* Empties `section` for the next. */
static void add_section(struct text *body, const char *name, struct text *section)
{
    if (section->length == 0)
        return;
    pack_string(body, name);
    pack_number(body, section->length, 4);
    text_append(body, section->data, section->length);
    section->length = 0;
}

struct text model_encode(const struct model *model)
{
    struct text body = {0};
    struct text section = {0};
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        for (enum base_level base = 0; base < BASE_COUNT; base++) {
            if (model->speeds[base][family].compiler)
                speed_model_pack(&section, &model->speeds[base][family]);
            add_section(&body, speed_names[base][family], &section);
        }
    }
    for (enum size_target target = 0; target < SIZE_TARGET_COUNT; target++) {
        if (model->sizes[target].count > 0)
            sizes_pack(&section, &model->sizes[target]);
        add_section(&body, size_names[target], &section);
    }
    if (model->link.programs > 0)
        link_model_pack(&section, &model->link);
    add_section(&body, link_name, &section);
    policy_table_pack(&section, &model->policy_table);
    add_section(&body, networks_name, &section);
    if (model->tuned_overrides.count > 0)
        tuned_overrides_pack(&section, &model->tuned_overrides);
    add_section(&body, tuned_overrides_name, &section);
    provenance_pack(&section, &model->provenance);
    add_section(&body, provenance_name, &section);

    struct text file = {0};
    text_append(&file, magic, sizeof magic);
    pack_number(&file, MODEL_VERSION, 4);
    pack_number(&file, body.length, 8);
    pack_hash(&file, hash_bytes(body.data, body.length));
    text_append(&file, body.data, body.length);
    return file;
}

struct hash model_id(const struct text *file)
{
    return hash_bytes(file->data + HEADER_SIZE, file->length - HEADER_SIZE);
}

static void read_section(const char *name, struct unpacker *in, struct model *model)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        for (enum base_level base = 0; base < BASE_COUNT; base++)
            if (string_equal(name, speed_names[base][family]))
                speed_model_unpack(in, &model->speeds[base][family]);
    for (enum size_target target = 0; target < SIZE_TARGET_COUNT; target++)
        if (string_equal(name, size_names[target]))
            sizes_unpack(in, &model->sizes[target]);
    if (string_equal(name, link_name))
        link_model_unpack(in, &model->link);
    else if (string_equal(name, networks_name))
        policy_table_unpack(in, &model->policy_table);
    else if (string_equal(name, tuned_overrides_name))
        tuned_overrides_unpack(in, &model->tuned_overrides);
    else if (string_equal(name, provenance_name))
        provenance_unpack(in, &model->provenance);
}

bool model_decode(const struct text *file, const char *path, struct model *model, struct hash *id)
{
    *model = (struct model){0};
    struct unpacker in = {file->data, file->length, false};
    if (!read_header(&in, path, file->length, id))
        return false;
    in.failed = !hash_equal(*id, hash_bytes(in.at, in.left));
    while (!in.failed && in.left > 0) {
        const char *const name = unpack_string(&in);
        const size_t length = unpack_count(&in, 1);
        struct unpacker section = {unpack_bytes(&in, length), length, false};
        if (!in.failed)
            read_section(name, &section, model);
        in.failed |= section.failed;
    }
    return !in.failed || error_set("the model '%s' is damaged", path);
}

bool model_load(const char *path, struct model *model, struct hash *id)
{
    struct text file = {0};
    return file_read(path, &file) && model_decode(&file, path, model, id);
}
