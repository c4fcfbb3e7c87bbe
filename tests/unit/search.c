/* The search, on made-up targets whose right answer is known. */
#include "base/arena.h"
#include "base/rng.h"
#include "measure/interval.h"
#include "tests/unit/tap.h"
#include "tune/search/propose.h"
#include "tune/search/regression.h"

/* Of the mutations, three help, every fifth hurts, and the rest leave the code as it is. */
static double effect_of(size_t mutation)
{
    if (mutation == 17 || mutation == 41 || mutation == 78)
        return 0.08;
    return mutation % 5 == 0 ? -0.04 : 0;
}

static double truth(const struct search_state *search_state, const struct choices *choices,
                    uint64_t *code)
{
    struct hash hash = {0};
    double gain = 0;
    for (size_t i = 0; i < search_state->mutations.count; i++) {
        if (mutation_is_in(&search_state->mutations.items[i], choices) && effect_of(i) != 0) {
            gain += effect_of(i);
            hash_add_number(&hash, i);
        }
    }
    *code = hash.low;
    return gain;
}

static void try_decision(struct search_state *search_state, const struct choices *choices,
                         struct hash *noise)
{
    uint64_t code;
    const double gain = truth(search_state, choices, &code);
    const size_t version = search_state_add(search_state, choices, code, 100);
    search_state_observe(search_state, version, gain + 0.02 * rng_normal(noise), 0.02 * 0.02);
    search_state_review(search_state);
}

static struct search_state start(enum strategy strategy, uint64_t seed, const char *user_options)
{
    const struct strings options = strings_split(user_options, " ");
    const struct base_options base_options = {.level = "2", .options = &options};
    struct search_state search_state = {
        .mutations =
            mutations_for_function(&base_options, NULL, &(const struct features){.known = {false}}),
        .strategy = strategy,
        .rng = {seed, 0},
        .share = 0.5};
    search_state_start(&search_state, 0, 100);
    return search_state;
}

static struct search_state search(enum strategy strategy, uint64_t seed, int trials)
{
    struct search_state search_state = start(strategy, seed, "");
    struct hash noise = {seed, 1};
    for (int i = 0; i < trials; i++) {
        const struct choices choices = search_state_propose(&search_state, (double)i / trials);
        try_decision(&search_state, &choices, &noise);
    }
    return search_state;
}

static double mean_gain(enum strategy strategy)
{
    enum { SEEDS = 12 };
    double sum = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const struct search_state search_state = search(strategy, seed, 50);
        sum +=
            truth(&search_state, &search_state.versions[search_state.best].choices, &(uint64_t){0});
    }
    return sum / SEEDS;
}

static bool simplifying_keeps_what_matters(void)
{
    struct search_state search_state = search(STRATEGY_RANDOM, 3, 40);
    struct hash noise = {0};
    const size_t before = choices_length(&search_state.versions[search_state.best].choices);
    for (struct choices choices; search_state_propose_simpler(&search_state, &choices);)
        try_decision(&search_state, &choices, &noise);
    size_t kept = 0;
    for (size_t i = 0; i < search_state.mutations.count; i++) {
        if (mutation_is_in(&search_state.mutations.items[i],
                           &search_state.versions[search_state.best].choices) &&
            effect_of(i) <= 0)
            return false;
        kept += mutation_is_in(&search_state.mutations.items[i],
                               &search_state.versions[search_state.best].choices);
    }
    return kept > 0 && kept < before;
}

static bool mutations_cover_all_but_the_users(void)
{
    const struct search_state search_state = start(STRATEGY_BAYES, 0, "-fno-tracer");
    struct choices covered = {0};
    size_t passes[PASS_COUNT] = {0};
    for (const struct mutation *it = search_state.mutations.items;
         it < search_state.mutations.items + search_state.mutations.count; it++) {
        if (it->kind == MUTATION_KNOB)
            covered.of[it->knob]++;
        passes[it->value] += it->kind == MUTATION_BEFORE || it->kind == MUTATION_AFTER;
    }
    bool sound = true;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (knob == KNOB_DISPATCH || knob == KNOB_PEEL_INNER_LOOPS)
            sound &= covered.of[knob] == 1;
        else if (knob_has(knob, KNOB_NEEDS_NEST))
            sound &= covered.of[knob] == 0;
        else if (knob_fits(knob, SCOPE_FUNCTION) && !knob_has(knob, KNOB_NOT_SEARCHED))
            sound &= covered.of[knob] == (string_equal(knobs[knob].options[0], "-ftracer")
                                              ? 0
                                              : knobs[knob].non_default_count -
                                                    (knobs[knob].non_default_count > 0 &&
                                                     knob_has(knob, KNOB_PREVENTS_SELECTS)));
    for (size_t pass = PASS_STOCK + 1; pass < PASS_COUNT; pass++)
        sound &= passes[pass] == (pass_table[pass].in[FAMILY_GCC] ? 2 : 0);
    return sound;
}

static bool size_search_chains(const char *compiler)
{
    const struct base_options base_options = {.compiler = compiler,
                                              .level = "s",
                                              .for_size = true,
                                              .options = &(const struct strings){0}};
    const struct mutations mutations =
        mutations_for_function(&base_options, NULL, &(const struct features){.known = {false}});
    for (size_t i = 0; i < mutations.count; i++)
        if (mutations.items[i].kind == MUTATION_KNOB &&
            mutations.items[i].knob == KNOB_CHAIN_BRANCHES)
            return true;
    return false;
}

/* Here only one pass helps, and only after the stock sequence. */
static bool finds_a_pass(uint64_t seed)
{
    const struct mutation wanted = {.kind = MUTATION_AFTER, .value = (uint8_t)pass_find("pre", 3)};
    struct search_state search_state = start(STRATEGY_BAYES, seed, "");
    for (int i = 0; i < 200; i++) {
        struct choices choices = search_state_propose(&search_state, 0);
        const bool helps = mutation_is_in(&wanted, &choices);
        search_state_observe(&search_state, search_state_add(&search_state, &choices, helps, 100),
                             0.1 * helps, 1e-4);
        search_state_review(&search_state);
    }
    for (struct choices choices; search_state_propose_simpler(&search_state, &choices);
         search_state_review(&search_state))
        search_state_add(&search_state, &choices, mutation_is_in(&wanted, &choices), 100);
    return string_equal(choices_to_string(&search_state.versions[search_state.best].choices),
                        "--passes=stock,pre");
}

/* Here every change does harm, except that of all of -O1's mutations together. */
static bool finds_a_distant_start(uint64_t seed)
{
    struct search_state search_state = start(STRATEGY_BAYES, seed, "");
    for (uint64_t i = 1; i <= 16; i++) {
        const struct choices choices = search_state_propose(&search_state, 0);
        bool is_lean = true;
        for (const struct mutation *it = search_state.mutations.items;
             it < search_state.mutations.items + search_state.mutations.count; it++)
            is_lean &= mutation_is_in(it, &choices) == (it->presets >> PRESET_LEAN & 1);
        search_state_observe(&search_state, search_state_add(&search_state, &choices, i, 100),
                             is_lean ? 0.3 : -0.05, 1e-4);
        search_state_review(&search_state);
    }
    return search_state.versions[search_state.best].gain > 0.1;
}

/* With unit priors, rows a = 1 and a + b = 3 of unit variance give a = b = 1, and var(a) = 2/5. */
static bool regression_matches_algebra(void)
{
    const struct regression_row rows[] = {{(const size_t[]){0}, 1, 1, 1},
                                          {(const size_t[]){0, 1}, 2, 3, 1}};
    const struct regression fit = regression_fit(2, (const double[]){1, 1}, rows, 2);
    const double *const means = regression_means(&fit, (const double[]){0, 0}, rows, 2);
    return fabs(means[0] - 1) + fabs(means[1] - 1) +
               fabs(regression_variance(&fit, (const size_t[]){0}, 1) - 0.4) <
           1e-9;
}

/* Each block drifts as a whole, which an interval across single pairs would not allow for. */
static bool intervals_cover_the_truth(void)
{
    enum { TRIALS = 4000, BLOCKS = 5 };
    struct hash rng = {0};
    int missed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double ratios[BLOCKS * PAIRS_PER_BLOCK];
        double drift = 0;
        for (size_t i = 0; i < COUNT_OF(ratios); i++) {
            drift = i % PAIRS_PER_BLOCK == 0 ? 0.02 * rng_normal(&rng) : drift;
            ratios[i] = log(1.1) + drift + 0.01 * rng_normal(&rng);
        }
        const struct interval interval = interval_of_blocks(ratios, BLOCKS, PAIRS_PER_BLOCK);
        missed += interval.low > 1.1 || interval.high < 1.1;
    }
    return missed > TRIALS * 4 / 100 && missed < TRIALS * 6 / 100;
}

int main(void)
{
    const double bayes = mean_gain(STRATEGY_BAYES);
    const double random = mean_gain(STRATEGY_RANDOM);
    const double anneal = mean_gain(STRATEGY_ANNEAL);
    printf("# of a possible 0.24: bayes %.3f, random %.3f, anneal %.3f\n", bayes, random, anneal);
    check("every strategy finds some of the planted gain", random > 0.04 && anneal > 0.04);
    check("the default finds more than either of the others", bayes > random && bayes > anneal);
    check("pruning leaves only mutations that help", simplifying_keeps_what_matters());
    check("the mutations are the whole allow-list, less what the user set and what would prevent "
          "selects",
          mutations_cover_all_but_the_users());
    check("a search for size tries to chain branches only where the plugin can do it",
          !size_search_chains("gcc-12.2.1-arm-none-eabi") &&
              size_search_chains("gcc-12.2.0-x86_64-linux-gnu"));
    check("the search finds the one pass that helps, and its place",
          finds_a_pass(1) && finds_a_pass(2));
    check("a search that stalls tries a distant start",
          finds_a_distant_start(1) && finds_a_distant_start(2));
    check("the regression agrees with algebra", regression_matches_algebra());
    check("a 95% interval misses one time in twenty", intervals_cover_the_truth());
    return finish();
}
