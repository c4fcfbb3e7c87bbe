/* NEAT on problems whose answers are known, and the rules by which a network picks passes. */
#include "base/arena.h"
#include "base/rng.h"
#include "predict/options/decision.h"
#include "predict/options/pass_sequencer.h"
#include "tests/unit/tap.h"
#include "train/evolve/input_selection.h"
#include "train/neat/population.h"

#include <string.h>

enum { SEEDS = 5, NOISY_INPUTS = 12, CASES = 200 };

static double answer(const struct network *network, const struct network_inputs *inputs)
{
    int32_t sums[NODE_COUNT];
    network_run(network, inputs, sums);
    return (double)sums[FIRST_OUTPUT] / SIGNAL_ONE;
}

static double xor_fitness(const struct network *network)
{
    double error = 0;
    for (int i = 0; i < 4; i++) {
        const struct network_inputs inputs = {
            {SIGNAL_ONE, (int16_t)(i % 2 * SIGNAL_ONE), (int16_t)(i / 2 * SIGNAL_ONE)}};
        error += pow(fmin(1, fmax(0, answer(network, &inputs))) - (i == 1 || i == 2), 2);
    }
    return -error;
}

/* The answer is the third input less half of the seventh. The others are noise. */
static double noisy_fitness(const struct network *network)
{
    struct hash rng = {7, 7};
    double error = 0;
    for (int i = 0; i < CASES; i++) {
        struct network_inputs inputs = {{SIGNAL_ONE}};
        for (int j = 1; j < NOISY_INPUTS; j++)
            inputs.of[j] = (int16_t)((rng_uniform(&rng) * 2 - 1) * SIGNAL_ONE);
        error +=
            pow(answer(network, &inputs) - (inputs.of[3] - inputs.of[7] / 2.0) / SIGNAL_ONE, 2);
    }
    return -error / CASES - 0.001 * network->count;
}

static const struct organism *evolve(struct population *population,
                                     double (*fitness)(const struct network *),
                                     uint64_t generations, double enough)
{
    for (;; population_advance(population)) {
        for (size_t i = 0; i < population->size; i++)
            population->organisms[i].fitness = fitness(&population->organisms[i].network);
        if (population->generation == generations || population_best(population)->fitness > enough)
            return population_best(population);
    }
}

static struct population create_population(size_t inputs, bool sparse, uint64_t seed)
{
    return population_create(&(const struct population_options){.size = sparse ? 60 : 150,
                                                                .inputs = inputs,
                                                                .outputs = 1,
                                                                .sparse = sparse,
                                                                .seed = {seed, 0}});
}

static uint64_t sources_of(const struct network *network)
{
    uint64_t sources = 0;
    for (size_t i = 0; i < network->count; i++)
        sources |= UINT64_C(1) << (network->links[i].from < FIRST_OUTPUT ? network->links[i].from
                                                                         : FIRST_OUTPUT);
    return sources;
}

static void check_problems(void)
{
    bool solved = true;
    bool selected = true;
    bool sparse = true;
    size_t most_species = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct population population = create_population(3, false, seed);
        solved &= population.context.hidden_count == 0;
        const struct organism *best = evolve(&population, xor_fitness, 400, -0.05);
        solved &= best->fitness > -0.05 && sources_of(&best->network) >> FIRST_OUTPUT;
        most_species =
            population.species_count > most_species ? population.species_count : most_species;

        population = create_population(NOISY_INPUTS, true, seed);
        for (size_t i = 0; i < population.size; i++)
            sparse &= population.organisms[i].genome.count == 2;
        best = evolve(&population, noisy_fitness, 60, 0);
        selected &=
            (sources_of(&best->network) & UINT32_MAX) == (1 << 3 | 1 << 7) && best->fitness > -0.01;
    }
    check("it solves XOR from every seed, by growing a hidden node", solved);
    check("on the way it parts into species", most_species > 3);
    check("FS-NEAT starts with two links, and ends with the two inputs that are not noise",
          sparse && selected);
}

/* The best fitness goes down and up by turns, as noisy estimates do, but never passes its start. */
static void check_stagnation(void)
{
    enum { GENERATIONS = 8 };
    struct population population = create_population(3, true, 1);
    for (int generation = 0; generation <= GENERATIONS; generation++) {
        for (size_t i = 0; i < population.size; i++) {
            population.organisms[i].fitness = generation % 2 ? 0.5 : 1;
            population.organisms[i].species = 0;
        }
        population_advance(&population);
    }
    check("a species that only regains its old record is stagnant",
          population.species[0].stagnation == GENERATIONS &&
              population.species[0].best_fitness == 1);
}

static void check_ignored_inputs(void)
{
    static const uint64_t ignored = 1 << 3 | 1 << 4 | 1 << 11;
    struct population population = create_population(NOISY_INPUTS, true, 1);
    population_ignore_inputs(&population, ignored);
    const struct organism *const best = evolve(&population, noisy_fitness, 30, 0);
    uint64_t used = 0;
    for (size_t i = 0; i < population.size; i++)
        used |= sources_of(&population.organisms[i].network);
    check("no network uses an ignored input, even one that would help",
          !(used & ignored) && sources_of(&best->network) & 1 << 7);
}

/* Caches a function on which the last pass saves in proportion to the input `cause`. */
static void measure_function(struct transition_cache *cache, size_t cause, struct hash *rng)
{
    static const struct function_record plain = {.code = "1", .size = 1000};
    struct text inputs = {0};
    uint64_t size = plain.size;
    for (size_t i = ORDER_FIRST_FEATURE; i < ORDER_INPUTS; i++) {
        const size_t value = rng_below(rng, 100);
        text_format(&inputs, ",%zu", value);
        size -= i == cause ? value : 0;
    }
    struct choices choices = {0};
    order_insert(&choices.order, 0, PASS_STOCK);
    order_insert(&choices.order, 1, PASS_COUNT - 1);
    *cache = (struct transition_cache){.plain = &plain, .weight = 1.0 / CASES, .for_size = true};
    transition_cache_start(cache);
    const char *const trace = string_format("1;a%s;b%s;c%s", inputs.data, inputs.data, inputs.data);
    transition_cache_learn(
        cache,
        &(const struct function_record){
            .hash = "1", .code = "2", .size = size, .choices = &choices, .trace = trace},
        true);
}

static void check_input_selection(void)
{
    enum { CAUSE = ORDER_FIRST_FEATURE + 5 };
    struct transition_cache *const caches = arena_alloc(CASES, sizeof *caches);
    check("with no measurements, no input is ignored", input_selection_ignored(caches, CASES) == 0);
    struct hash rng = {1, 2};
    for (size_t i = 0; i < CASES; i++)
        measure_function(&caches[i], CAUSE, &rng);
    const uint64_t kept = ((1 << ORDER_INPUTS) - 1) & ~input_selection_ignored(caches, CASES);
    check(
        "the lasso keeps the one feature that explains a pass's savings, and the order's progress",
        kept == (((1 << ORDER_FIRST_FEATURE) - 1) | 1 << CAUSE));
}

static void check_resuming(void)
{
    struct population whole = create_population(3, false, 9);
    struct population other = create_population(3, false, 10);
    struct population resumed = {0};
    struct text saved = {0};
    evolve(&whole, xor_fitness, 6, 1);
    population_pack(&saved, &whole);
    struct unpacker in = {saved.data, saved.length, false};
    population_unpack(&in, &resumed);
    evolve(&whole, xor_fitness, 20, 1);
    evolve(&resumed, xor_fitness, 20, 1);
    evolve(&other, xor_fitness, 20, 1);
    size_t same = 0;
    size_t alike = 0;
    for (size_t i = 0; i < whole.size; i++) {
        same += memcmp(&whole.organisms[i].network, &resumed.organisms[i].network,
                       sizeof(struct network)) == 0;
        alike += memcmp(&whole.organisms[i].network, &other.organisms[i].network,
                        sizeof(struct network)) == 0;
    }
    check("a saved population goes on as the original does, and another seed's does not",
          !in.failed && same == whole.size && alike == 0);
    in = (struct unpacker){saved.data, saved.length - 1, false};
    population_unpack(&in, &resumed);
    check("one that is cut short is refused", in.failed);
}

static void check_genes(void)
{
    struct genome_context context = {.inputs = 3, .outputs = 1};
    struct genome a = {0};
    struct genome b = {0};
    genome_link(&a, &context, 1, FIRST_OUTPUT, 1);
    genome_link(&b, &context, 1, FIRST_OUTPUT, 3);
    genome_add_node(&a, &context);
    genome_add_node(&b, &context);
    check("the same split in two genomes gets the same innovation numbers",
          a.count == 3 && context.innovation_count == 3 && genome_distance(&a, &b) < 1);
    genome_link(&b, &context, 2, FIRST_OUTPUT, 1);
    bool right = true;
    size_t from_b = 0;
    for (int i = 0; i < 40; i++) {
        const struct genome child = genome_cross(&a, &b, &context.rng);
        right &= child.count == 3 && genome_cross(&b, &a, &context.rng).count == 4;
        from_b += child.genes[2].weight == 3;
    }
    check("a child has the fitter parent's structure, and either one's weights",
          right && from_b > 10 && from_b < 30);
    check("no link may close a cycle", !genome_link(&a, &context, FIRST_HIDDEN, FIRST_HIDDEN, 1));
}

/* The order for a function that every pass changes, or that none does. Only the third step gives it
 * a loop. */
static const char *order_by(const char *options, bool changing, bool needs_stock)
{
    struct choices choices;
    if (!choices_parse(SCOPE_FUNCTION, options, &choices))
        return "refused";
    struct pass_sequencer pass_sequencer = pass_sequencer_start(&choices, needs_stock, UINT64_MAX);
    struct pass_input pass_input = {.fingerprint = 1};
    while (pass_sequencer_next(&pass_sequencer, &choices, &pass_input) != PASS_STOP) {
        struct features features = {0};
        features.of[IR_LOOPS] = pass_sequencer.taken.length == 3 ? 3 : 0;
        order_describe(&features, &pass_input.inputs);
        pass_input.fingerprint += changing;
    }
    return choices_to_string(
        &(const struct choices){.order = pass_sequencer_order(&pass_sequencer)});
}

static void check_steps(void)
{
    check("after five repeats of a pass, the second best is taken",
          string_equal(order_by("--order-network=after_stock>dce:16", true, true),
                       "--passes=stock,dce,dce,dce,dce,dce"));
    const char *const endless = order_by("--order-network=bias>dce:32,bias>ccp:16", true, true);
    check("a network that never stops is cut off, and still gets the stock sequence",
          string_after(endless, "--passes=dce,dce,dce,dce,dce,ccp,dce,") &&
              string_ends(endless, ",stock") &&
              strings_split(endless, ",").count == MOST_EVOLVED_STEPS);
    check(
        "a pass that changed nothing is not asked again",
        string_equal(order_by("--order-network=after_stock>dce:32,after_stock>ccp:16", false, true),
                     "--passes=stock,dce,ccp"));
    check("the features are read again after each pass",
          string_after(order_by("--order-network=after_stock>dce:16,loops>lim:32", true, true),
                       "--passes=stock,dce,dce,lim,dce"));
    static const char hasty[] = "--order-network=bias>dce:16,steps>stop:127";
    check("it may do without the stock sequence only where that is safe",
          string_equal(order_by(hasty, true, false), "--passes=dce") &&
              strstr(order_by(hasty, false, true), "stock"));
    check("a network with no opinion leaves the stock order",
          !*order_by("--order-network=loops>dce:16", true, false));
    check("it goes on where a fixed order ends",
          string_equal(order_by("--passes=stock,pre --order-network=bias>dce:16", false, true),
                       "--passes=stock,pre,dce"));
}

static void check_text(void)
{
    static const char text[] =
        "--order-network=loops>h1:20,h1>lim:-3 --schedule-network=load>priority:127";
    struct choices choices;
    check("networks read back as they are written",
          choices_parse(SCOPE_FUNCTION, text, &choices) &&
              string_equal(choices_to_string(&choices), text));
    const struct strings bad =
        strings_split("loops>lim loops>lim: loops>lim:128 loops>lim:1x lim>dce:1 loops>size:1 "
                      "h1>dce:1,bias>h1:1 h1>h1:1 bias>h33:1 bias>h0:1 bias>priority:1 "
                      "bias>lim:1,bias>licm:1 bias>dce:1, >:1",
                      " ");
    bool refused = true;
    for (size_t i = 0; i < bad.count; i++)
        refused &= !choices_parse(SCOPE_FUNCTION, string_format("--order-network=%s", bad.items[i]),
                                  &choices);
    struct text longest = {0};
    text_add(&longest, "--order-network=bias>dce:1");
    for (int i = 0; i < MOST_LINKS; i++)
        text_add(&longest, ",bias>dce:1");
    check("malformed, cyclic, mixed and overlong ones are refused",
          refused && !choices_parse(SCOPE_FUNCTION, longest.data, &choices));
}

int main(void)
{
    check_problems();
    check_stagnation();
    check_ignored_inputs();
    check_input_selection();
    check_resuming();
    check_genes();
    check_steps();
    check_text();
    return finish();
}
