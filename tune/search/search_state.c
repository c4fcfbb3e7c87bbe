#include "tune/search/search_state.h"

#include "base/arena.h"
#include "tune/search/surrogate.h"

#include <math.h>
#include <string.h>

/* The share of the whole that a flag must save to be worth its place in a plan. */
static const double flag_price = 0.00005;
static const double usual_caution = 0.7;
/* The same code at another address runs this much faster or slower. */
static const double placement_spread = 0.01;
/* Without a surrogate, what any candidate's gain is taken to vary by. */
static const double blind_spread = 0.05;

static const struct decision nothing;

void site_start(struct site *site, uint64_t code, uint64_t size)
{
    site->hunches = arena_alloc(site->moves.count, sizeof *site->hunches);
    for (size_t i = 0; i < site->moves.count; i++)
        site->hunches[i] = (struct hunch){.breadth = 1, .activity = 1};
    site->scale = 1;
    site_add(site, &nothing, code, size);
    site_observe(site, 0, 0, placement_spread * placement_spread);
    site_review(site);
}

/* Where two decisions give the same code, the moves that tell them apart do nothing. */
static void note_idle_moves(struct site *site, const struct decision *a, const struct decision *b)
{
    for (size_t i = 0; i < site->moves.count; i++) {
        const struct move *const move = &site->moves.items[i];
        const bool both_set = move_is_settled(move, a) && move_is_settled(move, b);
        if (move_is_in(move, a) != move_is_in(move, b) && !both_set)
            site->hunches[i].activity = fmax(site->hunches[i].activity * 0.02, 0.001);
    }
}

size_t site_add(struct site *site, const struct decision *decision, uint64_t code, uint64_t size)
{
    size_t index = 0;
    while (index < site->body_count && site->bodies[index].code != code)
        index++;
    if (index == site->body_count)
        *ARENA_PUSH(site->bodies, site->body_count) =
            (struct body){.code = code, .size = size, .decision = *decision};
    if (site_has_tried(site, decision))
        return index;
    struct body *const body = &site->bodies[index];
    note_idle_moves(site, decision, &body->decision);
    if (decision_length(decision) < decision_length(&body->decision))
        body->decision = *decision;
    *ARENA_PUSH(site->attempts, site->attempt_count) = (struct attempt){*decision, index};
    return index;
}

void site_observe(struct site *site, size_t body, double gain, double variance)
{
    site->bodies[body].sum += gain / variance;
    site->bodies[body].weight += 1 / variance;
}

bool site_has_tried(const struct site *site, const struct decision *decision)
{
    for (size_t i = 0; i < site->attempt_count; i++)
        if (memcmp(&site->attempts[i].decision, decision, sizeof *decision) == 0)
            return true;
    return false;
}

void site_review(struct site *site)
{
    if (site->strategy == STRATEGY_BAYES)
        surrogate_review(site);
    for (size_t i = 0; site->strategy != STRATEGY_BAYES && i < site->body_count; i++) {
        struct body *const body = &site->bodies[i];
        const double weight = body->weight + 1 / (blind_spread * blind_spread);
        body->gain = body->sum / weight;
        body->doubt = 1 / sqrt(weight);
    }
    const size_t best = site_best_but(site, SIZE_MAX);
    /* In other code, a move that did nothing may find something to do. */
    for (size_t i = 0; best != site->best && i < site->moves.count; i++) {
        site->hunches[i].activity = fmin(1, site->hunches[i].activity * 1.5);
        site->hunches[i].needed = false;
    }
    if (best != site->best)
        site->cut = 0;
    site->best = best;
}

double site_worth(const struct site *site, size_t body, double caution)
{
    const struct body *const it = &site->bodies[body];
    if (it->failed || it->weight == 0)
        return -INFINITY;
    return site->share * (1 - exp(caution * it->doubt - it->gain)) -
           site->price * ((double)it->size - (double)site->bodies[0].size) -
           flag_price * fmin(1, 20 * site->share) * (double)decision_length(&it->decision);
}

size_t site_best_but(const struct site *site, size_t other)
{
    size_t best = 0;
    double most = other == 0 ? -INFINITY : site_worth(site, 0, 0);
    for (size_t i = 1; i < site->body_count; i++) {
        const double worth = site_worth(site, i, usual_caution);
        if (i != other && worth > most) {
            most = worth;
            best = i;
        }
    }
    return best;
}

/* The knowledge gradient, for several more measurements: one alone rarely settles anything. */
double site_promise(const struct site *site, size_t body, double variance)
{
    const size_t rival = site_best_but(site, body);
    const struct body *const it = &site->bodies[body];
    if (rival == body || it->failed || it->weight == 0 || it->doubt == 0)
        return 0;
    const double shift = site->share * exp(-it->gain) * it->doubt * it->doubt /
                         sqrt(it->doubt * it->doubt + variance / 3);
    const double lead = fabs(site_worth(site, body, 0) - site_worth(site, rival, 0)) / shift;
    return shift * (exp(-lead * lead / 2) / sqrt(2 * M_PI) - lead * erfc(lead / M_SQRT2) / 2);
}
