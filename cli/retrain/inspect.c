/* mlcc-retrain tree, and features: the two learners that a person can read. */
#include "base/arena.h"
#include "base/error.h"
#include "cli/cli.h"
#include "cli/retrain/training.h"
#include "train/learners/lasso_learner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static struct training_set
training_set_for(const struct cli *cli, const struct speed_data *speed_data, struct scaler *scaler)
{
    *scaler = speed_data_scaler(speed_data);
    const struct training_set training_set =
        training_set_make(speed_data, scaler,
                          cli_value(cli, "source-only") ? FEATURE_SET_SOURCE : FEATURE_SET_ALL, 0);
    if (training_set.count == 0)
        cli_fail(EXIT_FAILURE,
                 "no function with a loop has had enough trials; run 'mlcc-retrain collect'");
    return training_set;
}

/* The inverse of scaler_transform(), whose coordinates are rounded towards 0. */
static const char *feature_test(const struct scaler *scaler, const struct tree_node *node)
{
    const enum feature feature = node->feature;
    const double at = node->least > 0 ? node->least : node->least - 1;
    const double reading = at / scaler->scale[feature] + scaler->centre[feature];
    if (feature_table[feature].scale == SCALE_RELATIVE)
        return string_format("%s >= %.3g of its %s", feature_table[feature].name, reading * reading,
                             feature_table[feature_groups[feature_group_of(feature)].extent].name);
    return feature_table[feature].scale == SCALE_HUNDREDTHS
               ? string_format("%s >= %.3g", feature_table[feature].name, expm1(reading))
               : string_format("%s >= %.0f", feature_table[feature].name, ceil(expm1(reading)));
}

static const char *choices_test(const struct candidate_set *candidate_set, uint32_t candidates)
{
    const uint32_t all = (uint32_t)((UINT64_C(1) << candidate_set->spellings.count) - 1);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        struct strings made = {0};
        for (uint8_t value = 1; value <= (uint8_t)KNOB_MOST_OPTIONS; value++) {
            if (candidates_with_choice(candidate_set, knob, value) == candidates)
                return string_format("the decision has %s", knobs[knob].options[value - 1]);
            if (candidates_with_choice(candidate_set, knob, value))
                strings_add(&made, knobs[knob].options[value - 1]);
        }
        if ((candidates_with_choice(candidate_set, knob, 0) ^ all) == candidates)
            return string_format("the decision has %s", strings_join(&made, " or "));
    }
    return "the decision is in a certain subset of the candidates";
}

struct branch {
    uint32_t node;
    int depth;
    bool otherwise;
};

static int run_tree(const struct cli *cli)
{
    const struct training_data training_data = training_data_load(cli);
    struct scaler scaler;
    const struct training_set training_set = training_set_for(cli, &training_data.own, &scaler);
    struct estimator tree = {0};
    if (!learner_find("tree")->fit(&training_set, &tree))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    printf("The share of its own time that a decision saves a function, from %zu timed ones with "
           "loops:\n\n",
           training_set.count);
    struct branch *const waiting = arena_alloc(tree.forest.node_count, sizeof *waiting);
    for (size_t count = 1; count > 0;) {
        const struct branch at = waiting[--count];
        const struct tree_node *const node = &tree.forest.nodes[at.node];
        if (at.otherwise)
            printf("%*selse\n", 4 * (at.depth - 1), "");
        if (!node->low) {
            printf("%*s%+.1f%%\n", 4 * at.depth, "", 100 * node->value);
            continue;
        }
        printf("%*sif %s\n", 4 * at.depth, "",
               node->candidates ? choices_test(&training_data.own.functions, node->candidates)
                                : feature_test(&scaler, node));
        waiting[count++] = (struct branch){node->low, at.depth + 1, true};
        waiting[count++] = (struct branch){node->low + 1, at.depth + 1, false};
    }
    return EXIT_SUCCESS;
}

static int run_features(const struct cli *cli)
{
    const struct training_data training_data = training_data_load(cli);
    struct scaler scaler;
    const struct training_set training_set = training_set_for(cli, &training_data.own, &scaler);
    const struct ranking ranking = lasso_learner_rank(&training_set);
    const bool as_json = cli_value(cli, "json");
    json_t *const list = json_array();
    if (!as_json)
        printf("%4s  %-6s  %-32s %7s %11s\n", "rank", "from", "feature", "penalty", "correlation");
    for (size_t i = 0; i < ranking.count; i++) {
        const struct ranked_feature *const it = &ranking.items[i];
        const char *const name = feature_table[it->feature].name;
        const char *const group = feature_groups[feature_group_of((enum feature)it->feature)].name;
        const char *const duplicate =
            it->representative == it->feature ? NULL : feature_table[it->representative].name;
        json_array_append_new(list,
                              json_pack("{ss ss sf sf sb so}", "name", name, "group", group,
                                        "penalty", it->penalty, "correlation", it->correlation,
                                        "kept", !duplicate, "pruned_for", json_text(duplicate)));
        if (!as_json)
            printf("%4zu  %-6s  %-32s %7.2f %+11.2f%s%s\n", i + 1, group, name, it->penalty,
                   it->correlation, duplicate ? "  pruned for " : "", duplicate ? duplicate : "");
    }
    if (as_json)
        json_print(json_pack("{so}", "features", list));
    else
        json_decref(list);
    return EXIT_SUCCESS;
}

/* clang-format off */
#define SOURCE_ONLY_OPTION {"source-only", NULL, "use only the features that a quick compile has"}
/* clang-format on */

const struct subcommand tree_subcommand = {
    .name = "tree",
    .stops_at_once = true,
    .summary = "Trains the single decision tree, and prints it.",
    .options = {SOURCE_ONLY_OPTION, TRAINING_COMPILER_OPTION, TRAINING_OBJECTIVE_OPTION,
                TRAINING_DATA_OPTIONS},
    .run = run_tree,
};

const struct subcommand features_subcommand = {
    .name = "features",
    .stops_at_once = true,
    .summary =
        "Ranks the features by the lasso, and marks those that a higher one makes redundant.",
    .options = {SOURCE_ONLY_OPTION, TRAINING_COMPILER_OPTION, TRAINING_OBJECTIVE_OPTION,
                TRAINING_DATA_OPTIONS, CLI_JSON_OPTION},
    .run = run_features,
};
