#include "tune/search/propose.h"

#include "base/arena.h"
#include "base/rng.h"
#include "tune/search/surrogate.h"

enum { MOST_TRIES = 8, FEWEST_CHANGES = 2, MOST_CHANGES = 8 };

/* About eight moves a candidate. Half of all knobs at once would nearly always do harm. */
static const double random_moves = 8;
/* As gains. */
static const double first_temperature = 0.03, last_temperature = 0.003;

static struct decision propose_random(struct site *site)
{
    struct decision decision = {0};
    const double rate = fmin(0.25, random_moves / (double)site->moves.count);
    for (size_t i = 0; i < site->moves.count; i++)
        if (chance_uniform(&site->chance) < rate)
            move_make(&site->moves.items[i], &decision, &site->chance);
    return decision;
}

static void step_walker(struct site *site, double progress)
{
    const size_t last = site->attempts[site->attempt_count - 1].body;
    const double temperature =
        site->share * first_temperature * pow(last_temperature / first_temperature, progress);
    const double change = site_worth(site, last, 0) - site_worth(site, site->walker, 0);
    if (change > temperature * log(chance_uniform(&site->chance)))
        site->walker = last;
}

static struct decision propose_neighbour(struct site *site)
{
    struct decision decision = site->bodies[site->walker].decision;
    for (size_t left = 1 + chance_below(&site->chance, 5); left > 0; left--) {
        const struct move *const move =
            &site->moves.items[chance_below(&site->chance, site->moves.count)];
        if (move_is_in(move, &decision))
            move_undo(move, &decision);
        else
            move_make(move, &decision, &site->chance);
    }
    return decision;
}

/* What the choice is worth that a move would displace. */
static double worth_now(const struct site *site, const double *worths,
                        const struct decision *decision, const struct move *move)
{
    for (size_t i = 0; move->kind == MOVE_KNOB && decision->of[move->knob] && i < site->moves.count;
         i++) {
        const struct move *const other = &site->moves.items[i];
        if (other->kind == MOVE_KNOB && other->knob == move->knob && move_is_in(other, decision))
            return worths[i];
    }
    return 0;
}

static const struct move *missing_for(const struct site *site, const struct move *move,
                                      const struct decision *decision)
{
    const struct move *const needed = move->needs < 0 ? NULL : &site->moves.items[move->needs];
    return needed && !move_is_settled(needed, decision) ? needed : NULL;
}

/* Makes the one move that gains most by `worths`, if any gains. */
static bool improve(struct site *site, const double *worths, struct decision *decision)
{
    const struct move *best = NULL;
    double most = 0;
    for (size_t i = 0; i < site->moves.count; i++) {
        const struct move *const move = &site->moves.items[i];
        if (isinf(worths[i]))
            continue;
        const double gain = worths[i] - worth_now(site, worths, decision, move) +
                            (missing_for(site, move, decision) ? worths[move->needs] : 0);
        if (gain > most && !move_is_in(move, decision)) {
            most = gain;
            best = move;
        }
    }
    if (!best)
        return false;
    const struct move *const needed = missing_for(site, best, decision);
    if (needed)
        move_make(needed, decision, &site->chance);
    move_make(best, decision, &site->chance);
    return true;
}

/* Most of a theme's moves at once, on top of the best so far. */
static struct decision propose_leap(struct site *site, enum theme theme)
{
    struct decision decision = site->bodies[site->best].decision;
    for (size_t i = 0; i < site->moves.count; i++) {
        const struct move *const move = &site->moves.items[i];
        const bool harmful = site->hunches[i].gain < -sqrt(site->hunches[i].variance);
        if (move->themes & 1U << theme && !harmful && chance_uniform(&site->chance) < 0.85)
            move_make(move, &decision, &site->chance);
    }
    return decision;
}

/* One pass rarely promises as much as one flag, so orders get turns of their own. Now and then a
 * long one stands in for the stock sequence. */
static struct decision propose_order(struct site *site)
{
    const uint64_t mark = arena_mark();
    double *const worths = surrogate_draw(site, 1);
    struct decision decision = site->bodies[site->best].decision;
    const bool replaces = chance_uniform(&site->chance) < 0.25;
    for (size_t i = 0; i < site->moves.count; i++) {
        const struct move *const move = &site->moves.items[i];
        if (move->kind == MOVE_REPLACE && replaces)
            move_make(move, &decision, &site->chance);
        if (move->kind == MOVE_KNOB || move->kind == MOVE_REPLACE ||
            (move->kind == MOVE_AFTER && replaces))
            worths[i] = -INFINITY;
    }
    size_t left = replaces ? 3 * MOST_CHANGES : MOST_CHANGES;
    while (left > 0 && improve(site, worths, &decision))
        left--;
    order_stir(&decision.order, &site->chance);
    arena_release(mark);
    return decision;
}

/* Thompson sampling, a few moves at a time from the best so far: the surrogate holds only nearby.
 * The first candidate is simply what the model expects most of. */
static struct decision propose_bayes(struct site *site, bool first)
{
    const uint64_t mark = arena_mark();
    const double *const worths = surrogate_draw(site, first ? 0 : 1);
    struct decision decision = site->bodies[site->best].decision;
    for (size_t i = 0; i < site->moves.count; i++)
        if (move_is_in(&site->moves.items[i], &decision) &&
            (worths[i] < 0 || site->hunches[i].activity < 0.05))
            move_undo(&site->moves.items[i], &decision);
    const size_t most = site->moves.count < 40 ? MOST_CHANGES / 2 : MOST_CHANGES;
    size_t left = FEWEST_CHANGES + chance_below(&site->chance, most - FEWEST_CHANGES + 1);
    while (left > 0 && improve(site, worths, &decision))
        left--;
    arena_release(mark);
    return decision;
}

/* Each theme gets an early turn, and then a rare one. A best decision that has grown long is pruned
 * now and then, which also shows which of its moves deserve the credit. */
static struct decision propose_by_turn(struct site *site)
{
    const size_t turn = site->attempt_count;
    struct decision decision = site->bodies[site->best].decision;
    if (turn % (turn <= 2 * THEME_COUNT ? 2 : 8) == 0)
        return propose_leap(site, (enum theme)((turn / 2 - 1) % THEME_COUNT));
    if (turn % 8 == 5 && site->moves.items[site->moves.count - 1].kind != MOVE_KNOB)
        return propose_order(site);
    if (turn % 4 == 3 && decision_length(&decision) > MOST_CHANGES &&
        site_propose_pruned(site, &decision))
        return decision;
    return propose_bayes(site, turn == 1);
}

struct decision site_propose(struct site *site, double progress)
{
    struct decision decision = {0};
    if (site->strategy == STRATEGY_ANNEAL)
        step_walker(site, progress);
    for (size_t i = 0; site->moves.count > 0 && i < MOST_TRIES && site_has_tried(site, &decision);
         i++) {
        if (site->strategy == STRATEGY_RANDOM)
            decision = propose_random(site);
        else if (site->strategy == STRATEGY_ANNEAL)
            decision = propose_neighbour(site);
        else
            decision = i == 0 ? propose_by_turn(site) : propose_bayes(site, false);
    }
    return decision;
}

/* The move in `decision` that has least to show for itself, or SIZE_MAX. */
static size_t weakest(const struct site *site, const struct decision *decision)
{
    size_t found = SIZE_MAX;
    double least = INFINITY;
    for (size_t i = 0; i < site->moves.count; i++) {
        const struct hunch *const hunch = &site->hunches[i];
        const double merit = hunch->gain + sqrt(hunch->variance) / 2;
        if (move_is_in(&site->moves.items[i], decision) && !hunch->needed && merit < least) {
            least = merit;
            found = i;
        }
    }
    return found;
}

/* Drops half of the moves at once, and fewer whenever that has been tried to no avail. */
bool site_propose_pruned(struct site *site, struct decision *decision)
{
    const struct decision *const best = &site->bodies[site->best].decision;
    if (site->strategy != STRATEGY_BAYES)
        surrogate_review(site);
    if (site->cut == 0)
        site->cut = (decision_length(best) + 1) / 2;
    for (size_t first; (first = weakest(site, best)) != SIZE_MAX;) {
        *decision = *best;
        for (size_t left = site->cut, move;
             left > 0 && (move = weakest(site, decision)) != SIZE_MAX; left--)
            move_undo(&site->moves.items[move], decision);
        if (!site_has_tried(site, decision))
            return true;
        if (site->cut <= 1)
            site->hunches[first].needed = true;
        else
            site->cut /= 2;
    }
    *decision = *best;
    return false;
}
