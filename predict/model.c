#include "predict/model.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/layout.h"
#include "base/pack.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char magic[] = "mlcc model\n";

/* The magic, the version, the body's length and the body's hash. */
enum { HEADER_SIZE = sizeof magic + 4 + 8 + 16, MOST_NEIGHBOURS = 1000 };

const char *model_promoted_path(const struct settings *settings)
{
    const char *const state = settings_state_directory(settings);
    return state ? path_join(state, "models/current.model") : NULL;
}

const char *model_path(const struct project *project)
{
    const struct settings *const settings = &project->settings;
    const bool pinned = project->plan || getenv("SOURCE_DATE_EPOCH");
    const char *const setting = settings_get(settings, SETTING_MODEL);
    if (string_equal(setting, "none"))
        return NULL;
    if (setting && !string_equal(setting, "bundled"))
        return setting;
    const char *const promoted = setting || pinned ? NULL : model_promoted_path(settings);
    return promoted && access(promoted, F_OK) == 0 ? promoted : layout_path(LAYOUT_MODEL);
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

static void encode_effects(const struct model *model, struct text *out)
{
    size_t options = 0;
    struct text body = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (size_t choice = 0; choice < knobs[knob].departures; choice++, options++) {
            pack_string(&body, knobs[knob].choices[choice]);
            for (size_t i = 0; i < model->measured_count; i++) {
                const struct effect *const effect = &model->measured[i].effects[knob][choice];
                pack_float(&body, effect->good);
                pack_float(&body, effect->gain);
                pack_float(&body, effect->growth);
            }
        }
    }
    pack_number(out, options, 4);
    text_append(out, body.data, body.length);
}

static void encode_space(const struct space *space, struct text *out)
{
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        pack_number(out, feature_groups[group].end - feature_groups[group].first, 4);
        for (enum feature i = feature_groups[group].first; i < feature_groups[group].end; i++) {
            pack_float(out, space->centre[i]);
            pack_float(out, space->scale[i]);
        }
    }
}

static void encode_sizes(const struct size_model *sizes, struct text *out)
{
    pack_number(out, sizes->candidates.count, 4);
    for (size_t i = 0; i < sizes->candidates.count; i++)
        pack_string(out, sizes->candidates.items[i]);
    encode_space(&sizes->space, out);
    pack_number(out, sizes->count, 4);
    text_append(out, sizes->points, sizes->count * sizeof *sizes->points);
    text_append(out, sizes->growths, sizes->count * sizes->candidates.count);
}

struct text model_encode(const struct model *model)
{
    struct text body = {0};
    pack_string(&body, model->compiler);
    pack_float(&body, model->policy.neighbours);
    pack_float(&body, model->policy.share_neighbours);
    pack_float(&body, model->policy.least_gain);
    pack_float(&body, model->policy.gain_per_growth);
    pack_float(&body, model->policy.price);
    encode_space(&model->space, &body);
    pack_number(&body, model->example_count, 4);
    for (size_t i = 0; i < model->example_count; i++) {
        text_append(&body, model->examples[i].point.at, FEATURE_COUNT);
        pack_float(&body, model->examples[i].share);
    }
    pack_number(&body, model->measured_count, 4);
    for (size_t i = 0; i < model->measured_count; i++) {
        pack_string(&body, model->measured[i].name);
        pack_number(&body, model->measured[i].example, 4);
        pack_float(&body, model->measured[i].stake);
    }
    encode_effects(model, &body);
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        encode_sizes(&model->sizes[family], &body);

    struct text file = {0};
    text_append(&file, magic, sizeof magic);
    pack_number(&file, MODEL_VERSION, 4);
    pack_number(&file, body.length, 8);
    pack_hash(&file, hash_bytes(body.data, body.length));
    text_append(&file, body.data, body.length);
    return file;
}

static float read_within(struct unpacker *in, float low, float high)
{
    const float value = unpack_float(in);
    in->failed |= !(value >= low && value <= high);
    return in->failed ? low : value;
}

static float read_finite(struct unpacker *in)
{
    return read_within(in, -1e9F, 1e9F);
}

/* An older model may know fewer features. The others keep a scale of 0, and so count for nothing.
 */
static void decode_space(struct unpacker *in, struct space *space, size_t known[GROUP_COUNT])
{
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        const size_t first = feature_groups[group].first;
        known[group] = unpack_count(in, 8);
        in->failed |= known[group] > feature_groups[group].end - first;
        for (size_t i = 0; i < known[group] && !in->failed; i++) {
            space->centre[first + i] = read_finite(in);
            space->scale[first + i] = read_finite(in);
        }
    }
}

static void decode_point(struct unpacker *in, const size_t known[GROUP_COUNT], struct point *point)
{
    for (enum feature_group group = 0; group < GROUP_COUNT && !in->failed; group++) {
        const void *const at = unpack_bytes(in, known[group]);
        if (at)
            memcpy(&point->at[feature_groups[group].first], at, known[group]);
    }
}

static void decode_examples(struct unpacker *in, struct model *model)
{
    size_t known[GROUP_COUNT];
    decode_space(in, &model->space, known);
    model->example_count = unpack_count(in, 4);
    model->examples = arena_alloc(model->example_count, sizeof *model->examples);
    for (size_t i = 0; i < model->example_count; i++) {
        decode_point(in, known, &model->examples[i].point);
        model->examples[i].share = read_within(in, 0, 1);
    }
}

static void decode_sizes(struct unpacker *in, struct size_model *sizes)
{
    size_t known[GROUP_COUNT];
    for (size_t left = unpack_count(in, 1); left > 0; left--)
        strings_add(&sizes->candidates, unpack_string(in));
    decode_space(in, &sizes->space, known);
    sizes->count = unpack_count(in, 1 + sizes->candidates.count);
    struct point *const points = arena_alloc(sizes->count, sizeof *points);
    for (size_t i = 0; i < sizes->count; i++)
        decode_point(in, known, &points[i]);
    sizes->points = points;
    sizes->growths = unpack_bytes(in, sizes->count * sizes->candidates.count);
}

/* Options are stored by their spelling. One that has left the allow-list is read and dropped. */
static void decode_measured(struct unpacker *in, struct model *model)
{
    model->measured_count = unpack_count(in, 5);
    in->failed |= model->measured_count > model->example_count;
    if (in->failed)
        return;
    model->measured = arena_alloc(model->measured_count, sizeof *model->measured);
    for (size_t i = 0; i < model->measured_count; i++) {
        model->measured[i].name = unpack_string(in);
        model->measured[i].example = (size_t)unpack_number(in, 4);
        model->measured[i].stake = read_within(in, 0, 10);
        in->failed |= model->measured[i].example >= model->example_count;
    }
    for (size_t options = unpack_count(in, 1); options > 0 && !in->failed; options--) {
        const char *const spelling = unpack_string(in);
        size_t knob;
        size_t choice;
        const bool allowed =
            knob_find(&function_knob_table, spelling, strlen(spelling), &knob, &choice);
        for (size_t i = 0; i < model->measured_count; i++) {
            struct effect effect;
            effect.good = read_finite(in);
            effect.gain = read_within(in, -10, 10);
            effect.growth = read_within(in, -10, 10);
            if (allowed)
                model->measured[i].effects[knob][choice] = effect;
        }
    }
}

bool model_load(const char *path, struct model *model, struct hash *id)
{
    *model = (struct model){0};
    struct text file = {0};
    if (!file_read(path, &file))
        return false;
    struct unpacker in = {file.data, file.length, false};
    if (!read_header(&in, path, file.length, id))
        return false;
    in.failed = !hash_equal(*id, hash_bytes(in.at, in.left));
    model->compiler = unpack_string(&in);
    model->policy.neighbours = read_within(&in, 1, MOST_NEIGHBOURS);
    model->policy.share_neighbours = read_within(&in, 1, MOST_NEIGHBOURS);
    model->policy.least_gain = read_finite(&in);
    model->policy.gain_per_growth = read_finite(&in);
    model->policy.price = read_finite(&in);
    decode_examples(&in, model);
    decode_measured(&in, model);
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        decode_sizes(&in, &model->sizes[family]);
    return (!in.failed && in.left == 0) || error_set("the model '%s' is damaged", path);
}
