/* The gradients are worked out here, because XGBoost's own objectives know nothing of joined rows,
 * and use the C library's exp(), whose last bit differs between machines. */
#include "train/learners/boost.h"

#include "base/arena.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xgboost/c_api.h>

enum feature feature_set_end(enum feature_set feature_set)
{
    return feature_set == FEATURE_SET_SOURCE ? feature_groups[GROUP_SOURCE].end : FEATURE_COUNT;
}

uint32_t candidates_with_choice(const struct candidate_set *candidate_set, size_t knob,
                                uint8_t value)
{
    uint32_t with_choice = 0;
    for (size_t i = 0; i < candidate_set->spellings.count; i++)
        with_choice |= (uint32_t)(candidate_set->decisions[i].of[knob] == value) << i;
    return with_choice;
}

void boost_rows_add_indicators(struct boost_rows *rows, const struct candidate_set *candidate_set)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (size_t value = 0; value <= KNOB_MOST_OPTIONS; value++) {
            const uint32_t with_choice =
                candidates_with_choice(candidate_set, knob, (uint8_t)value);
            const uint32_t others =
                (uint32_t)((UINT64_C(1) << candidate_set->spellings.count) - 1) ^ with_choice;
            bool known = with_choice == 0 || others == 0;
            for (size_t i = 0; i < rows->indicator_count; i++)
                known |= rows->indicators[i] == with_choice || rows->indicators[i] == others;
            if (!known)
                *ARENA_PUSH(rows->indicators, rows->indicator_count) = value ? with_choice : others;
        }
    }
}

static bool succeeded(int status)
{
    return status == 0 || error_set("XGBoost failed: %.300s", XGBGetLastError());
}

static bool make_matrix(const struct boost_rows *rows, size_t features, DMatrixHandle *matrix)
{
    const uint64_t mark = arena_mark();
    const size_t width = features + rows->indicator_count;
    float *const cells = arena_alloc(rows->count * width, sizeof *cells);
    float *cell = cells;
    for (const struct boost_row *it = rows->items; it < rows->items + rows->count; it++) {
        for (size_t i = 0; i < features; i++)
            *cell++ = it->feature_vector.at[i];
        for (size_t i = 0; i < rows->indicator_count; i++)
            *cell++ = (float)(rows->indicators[i] >> it->candidate & 1);
    }
    const int status = XGDMatrixCreateFromMat_omp(cells, rows->count, width, NAN, matrix, 1);
    arena_release(mark);
    return succeeded(status);
}

static bool configure(BoosterHandle booster, const struct boost_params *params, uint64_t seed)
{
    const char *const settings[][2] = {
        {"verbosity", "0"},
        {"nthread", "1"},
        {"tree_method", "hist"},
        {"max_bin", "32"},
        {"base_score", "0"},
        {"seed", string_format("%ju", (uintmax_t)(seed % INT32_MAX))},
        {"max_depth", string_format("%d", params->depth)},
        {"eta", string_format("%g", params->rate)},
        {"min_child_weight", string_format("%g", params->least_weight)},
        {"lambda", string_format("%g", params->least_weight)},
        {"colsample_bynode", string_format("%g", params->feature_share)},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (!succeeded(XGBoosterSetParam(booster, settings[i][0], settings[i][1])))
            return false;
    return true;
}

static void find_gradients(const struct boost_rows *rows, bool counts, const float *scores,
                           float *gradients, float *hessians)
{
    for (size_t i = 0; i < rows->count; i++) {
        const struct boost_row *const row = &rows->items[i];
        const double predicted = row->exposure * (counts ? portable_exp(scores[i]) : scores[i]);
        gradients[i] =
            (float)(row->weight * (predicted - row->target) * (counts ? 1 : row->exposure));
        /* For counts, Newton's own step overshoots where far too few are predicted. */
        hessians[i] =
            (float)(row->weight * (counts ? (predicted + row->target) / 2 : row->exposure));
    }
}

static bool boost(BoosterHandle booster, DMatrixHandle matrix, const struct boost_rows *rows,
                  const struct boost_params *params)
{
    const uint64_t mark = arena_mark();
    float *const gradients = arena_alloc(rows->count, sizeof *gradients);
    float *const hessians = arena_alloc(rows->count, sizeof *hessians);
    bool done = true;
    for (int tree = 0; done && tree < params->trees; tree++) {
        const int raw_margin = 1;
        bst_ulong count;
        const float *scores;
        done = succeeded(XGBoosterPredict(booster, matrix, raw_margin, 0, 0, &count, &scores));
        if (done)
            find_gradients(rows, params->counts, scores, gradients, hessians);
        done = done &&
               succeeded(XGBoosterBoostOneIter(booster, matrix, gradients, hessians, rows->count));
    }
    arena_release(mark);
    return done;
}

/* The number after `name` in a line of a dump, or -1. */
static double number_after(const char *line, const char *name)
{
    const char *const found = strstr(line, name);
    return found ? strtod(found + strlen(name), NULL) : -1;
}

/* A line is "3:leaf=0.5,cover=9" or "0:[f12<3.5] yes=1,no=2,missing=1,gain=7,cover=20". */
static bool import_node(const char *line, const struct boost_rows *rows, size_t features,
                        size_t root, struct tree_node *node)
{
    if (strstr(line, "leaf=")) {
        node->value = (float)number_after(line, "leaf=");
        return true;
    }
    const double column = number_after(line, "[f");
    const double low = number_after(line, "yes=");
    if (column < 0 || column >= (double)(features + rows->indicator_count) || low < 1 ||
        number_after(line, "no=") != low + 1)
        return error_set("XGBoost's dump has an unknown form: %.100s", line);
    node->low = (uint32_t)(root + (size_t)low);
    if (column >= (double)features) {
        node->candidates = rows->indicators[(size_t)column - features];
    } else {
        node->feature = (uint16_t)column;
        node->least = (int16_t)ceil(number_after(line, "<"));
    }
    return true;
}

static bool import_tree(const char *dump, const struct boost_rows *rows, size_t features,
                        struct forest *forest)
{
    const struct strings lines = strings_split(dump, "\n\t");
    const size_t root = forest->node_count;
    *ARENA_PUSH(forest->roots, forest->tree_count) = (uint32_t)root;
    size_t count = 0;
    for (size_t i = 0; i < lines.count; i++)
        for (; count <= strtoul(lines.items[i], NULL, 10); count++)
            (void)ARENA_PUSH(forest->nodes, forest->node_count);
    struct tree_node *const nodes = forest->nodes + root;
    double *const covers = arena_alloc(count, sizeof *covers);
    for (size_t i = 0; i < lines.count; i++) {
        const size_t index = strtoul(lines.items[i], NULL, 10);
        covers[index] = number_after(lines.items[i], "cover=");
        if (!import_node(lines.items[i], rows, features, root, &nodes[index]))
            return false;
    }
    for (size_t i = count; i-- > 0;) {
        const size_t low = nodes[i].low - root;
        if (nodes[i].low)
            nodes[i].value =
                (float)((covers[low] * nodes[low].value + covers[low + 1] * nodes[low + 1].value) /
                        (covers[low] + covers[low + 1]));
    }
    return true;
}

bool forest_grow(const struct boost_rows *rows, enum feature_set feature_set,
                 const struct boost_params *params, uint64_t seed, struct forest *forest)
{
    *forest = (struct forest){0};
    if (rows->count == 0)
        return true;
    DMatrixHandle matrix = NULL;
    BoosterHandle booster = NULL;
    bst_ulong count = 0;
    const char **dumps = NULL;
    bool done = make_matrix(rows, feature_set_end(feature_set), &matrix) &&
                succeeded(XGBoosterCreate(&matrix, 1, &booster)) &&
                configure(booster, params, seed) && boost(booster, matrix, rows, params) &&
                succeeded(XGBoosterDumpModelEx(booster, "", 1, "text", &count, &dumps));
    for (size_t i = 0; done && i < count; i++)
        done = import_tree(dumps[i], rows, feature_set_end(feature_set), forest);
    if (booster)
        XGBoosterFree(booster);
    if (matrix)
        XGDMatrixFree(matrix);
    return done;
}
