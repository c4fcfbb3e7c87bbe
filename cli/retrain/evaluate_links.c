#include "cli/retrain/evaluate_links.h"
#include "cli/cli.h"
#include "train/learners/links.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum chooser { NEVER, ALWAYS, MODEL, ORACLE, CHOOSER_COUNT };
static const char *const chooser_names[CHOOSER_COUNT] = {"never", "always", "model", "oracle"};

struct outcome {
    double speedup, memory; /* geometric means */
    double worst;
    size_t changed, over_limit;
};

/* "Always" is the first candidate that the program can have. */
static size_t choose(enum chooser chooser, const struct link_examples *examples,
                     const struct link_example *example)
{
    bool excluded[LINK_CANDIDATE_COUNT];
    size_t first = LINK_CANDIDATE_COUNT;
    for (size_t i = LINK_CANDIDATE_COUNT; i-- > 0;) {
        excluded[i] = example->counts[i] == 0;
        first = excluded[i] ? first : i;
    }
    if (chooser == NEVER || chooser == ALWAYS)
        return chooser == NEVER ? LINK_CANDIDATE_COUNT : first;
    return chooser == MODEL ? links_choose_unseen(examples, example)
                            : link_effects_best(&example->effects, excluded);
}

static struct outcome outcome_of(enum chooser chooser, const struct link_examples *examples)
{
    struct outcome outcome = {.speedup = 1, .memory = 1, .worst = 1};
    for (const struct link_example *it = examples->items; it < examples->items + examples->count;
         it++) {
        const size_t chosen = choose(chooser, examples, it);
        if (chosen == LINK_CANDIDATE_COUNT)
            continue;
        const struct link_effect effect = it->effects.of[chosen];
        outcome.speedup *= exp(effect.gain / (double)examples->count);
        outcome.memory *= pow(it->peak_ratios[chosen], 1 / (double)examples->count);
        outcome.worst = fmin(outcome.worst, exp((double)effect.gain));
        outcome.changed++;
        outcome.over_limit += effect.memory > 1;
    }
    return outcome;
}

void evaluate_links(const struct dataset *dataset, bool as_json)
{
    const struct link_examples examples = link_examples_gather(dataset);
    if (examples.count < 2)
        cli_fail(EXIT_FAILURE, "fewer than two programs have measurements of their links; run "
                               "'mlcc-retrain collect --objective link'");
    json_t *const all = json_pack("{sI}", "programs", (json_int_t)examples.count);
    if (!as_json)
        printf("%zu programs, each judged by a model that was trained on the others.\n\n%-8s %6s "
               "%6s %7s %8s %15s\n",
               examples.count, "", "speed", "worst", "memory", "changed", "over the limit");
    for (enum chooser chooser = 0; chooser < CHOOSER_COUNT; chooser++) {
        const struct outcome it = outcome_of(chooser, &examples);
        json_object_set_new(all, chooser_names[chooser],
                            json_pack("{sf sf sf sI sI}", "speedup", it.speedup, "worst", it.worst,
                                      "memory", it.memory, "changed", (json_int_t)it.changed,
                                      "over_limit", (json_int_t)it.over_limit));
        if (!as_json)
            printf("%-8s %6.3f %6.3f %7.3f %8zu %15zu\n", chooser_names[chooser], it.speedup,
                   it.worst, it.memory, it.changed, it.over_limit);
    }
    if (as_json)
        json_print(all);
}
