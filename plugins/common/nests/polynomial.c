#include "plugins/common/nests/polynomial.h"

#include <string.h>

/* The last factor counts most, so a higher degree comes later. */
static int compare_factors(const struct monomial *left, const struct monomial *right)
{
    for (unsigned i = POLYNOMIAL_MOST_FACTORS; i-- > 0;)
        if (left->factors[i] != right->factors[i])
            return left->factors[i] < right->factors[i] ? -1 : 1;
    return 0;
}

static void add_term(struct polynomial *sum, const struct monomial *term)
{
    if (term->coefficient == 0)
        return;
    unsigned at = 0;
    while (at < sum->count && compare_factors(&sum->terms[at], term) < 0)
        at++;
    struct monomial *const place = &sum->terms[at];
    if (at < sum->count && compare_factors(place, term) == 0) {
        place->coefficient += term->coefficient;
        if (place->coefficient == 0)
            memmove(place, place + 1, (--sum->count - at) * sizeof *place);
    } else if (sum->count == POLYNOMIAL_MOST_TERMS) {
        sum->is_invalid = true;
    } else {
        memmove(place + 1, place, (sum->count++ - at) * sizeof *place);
        *place = *term;
    }
}

struct polynomial polynomial_constant(int64_t constant)
{
    return (struct polynomial){.count = constant != 0, .terms = {{(uint64_t)constant, {0}}}};
}

struct polynomial polynomial_atom(unsigned atom)
{
    return (struct polynomial){.count = 1, .terms = {{1, {(uint16_t)atom}}}};
}

struct polynomial polynomial_add(struct polynomial left, struct polynomial right)
{
    left.is_invalid |= right.is_invalid;
    for (unsigned i = 0; i < right.count; i++)
        add_term(&left, &right.terms[i]);
    return left;
}

struct polynomial polynomial_subtract(struct polynomial left, struct polynomial right)
{
    return polynomial_add(left, polynomial_times(right, -1));
}

static bool add_factor(struct monomial *term, uint16_t atom)
{
    unsigned at = POLYNOMIAL_MOST_FACTORS - 1;
    if (term->factors[at])
        return false;
    for (; at > 0 && term->factors[at - 1] < atom; at--)
        term->factors[at] = term->factors[at - 1];
    term->factors[at] = atom;
    return true;
}

struct polynomial polynomial_multiply(struct polynomial left, struct polynomial right)
{
    struct polynomial product = {.is_invalid = left.is_invalid || right.is_invalid};
    for (unsigned i = 0; i < left.count; i++) {
        for (unsigned j = 0; j < right.count; j++) {
            struct monomial term = left.terms[i];
            term.coefficient *= right.terms[j].coefficient;
            for (unsigned k = 0; k < POLYNOMIAL_MOST_FACTORS && right.terms[j].factors[k]; k++)
                product.is_invalid |= !add_factor(&term, right.terms[j].factors[k]);
            add_term(&product, &term);
        }
    }
    return product;
}

struct polynomial polynomial_plus(struct polynomial polynomial, int64_t constant)
{
    return polynomial_add(polynomial, polynomial_constant(constant));
}

struct polynomial polynomial_times(struct polynomial polynomial, int64_t constant)
{
    return polynomial_multiply(polynomial, polynomial_constant(constant));
}

struct polynomial polynomial_wrap(struct polynomial polynomial, unsigned bytes)
{
    const uint64_t sign = (uint64_t)1 << (8 * bytes - 1);
    struct polynomial wrapped = {.is_invalid = polynomial.is_invalid};
    for (unsigned i = 0; i < polynomial.count; i++) {
        struct monomial term = polynomial.terms[i];
        term.coefficient = ((term.coefficient & (2 * sign - 1)) ^ sign) - sign;
        add_term(&wrapped, &term);
    }
    return wrapped;
}

/* Removes one occurrence, and returns whether there was any. */
static bool remove_factor(struct monomial *term, unsigned atom)
{
    for (unsigned at = 0; at < POLYNOMIAL_MOST_FACTORS; at++) {
        if (term->factors[at] != atom)
            continue;
        for (; at + 1 < POLYNOMIAL_MOST_FACTORS; at++)
            term->factors[at] = term->factors[at + 1];
        term->factors[at] = 0;
        return true;
    }
    return false;
}

struct polynomial polynomial_coefficient(const struct polynomial *polynomial, unsigned atom)
{
    struct polynomial coefficient = {.is_invalid = polynomial->is_invalid};
    for (unsigned i = 0; i < polynomial->count; i++) {
        struct monomial term = polynomial->terms[i];
        if (remove_factor(&term, atom))
            add_term(&coefficient, &term);
    }
    return coefficient;
}

struct polynomial polynomial_substitute(struct polynomial polynomial, unsigned atom,
                                        struct polynomial value)
{
    if (!polynomial_has(&polynomial, atom))
        return polynomial;
    struct polynomial result = {.is_invalid = polynomial.is_invalid};
    for (unsigned i = 0; i < polynomial.count; i++) {
        struct polynomial part = {.count = 1, .terms = {polynomial.terms[i]}};
        unsigned power = 0;
        while (remove_factor(&part.terms[0], atom))
            power++;
        for (; power > 0; power--)
            part = polynomial_multiply(part, value);
        result = polynomial_add(result, part);
    }
    return result;
}

bool polynomial_has(const struct polynomial *polynomial, unsigned atom)
{
    for (unsigned position = 0, next; (next = polynomial_next_atom(polynomial, &position));)
        if (next == atom)
            return true;
    return false;
}

bool polynomial_is_constant(const struct polynomial *polynomial)
{
    return !polynomial->is_invalid &&
           (polynomial->count == 0 || !polynomial->terms[polynomial->count - 1].factors[0]);
}

int64_t polynomial_constant_term(const struct polynomial *polynomial)
{
    return polynomial->count > 0 && !polynomial->terms[0].factors[0]
               ? (int64_t)polynomial->terms[0].coefficient
               : 0;
}

bool polynomial_differs_by_constant(const struct polynomial *left, const struct polynomial *right)
{
    const unsigned left_start = polynomial_constant_term(left) != 0;
    const unsigned right_start = polynomial_constant_term(right) != 0;
    return !left->is_invalid && !right->is_invalid &&
           left->count - left_start == right->count - right_start &&
           memcmp(left->terms + left_start, right->terms + right_start,
                  (left->count - left_start) * sizeof *left->terms) == 0;
}

bool polynomial_equal(const struct polynomial *left, const struct polynomial *right)
{
    return polynomial_constant_term(left) == polynomial_constant_term(right) &&
           polynomial_differs_by_constant(left, right);
}

unsigned polynomial_next_atom(const struct polynomial *polynomial, unsigned *position)
{
    while (*position < polynomial->count * POLYNOMIAL_MOST_FACTORS) {
        const unsigned at = (*position)++;
        const unsigned atom =
            polynomial->terms[at / POLYNOMIAL_MOST_FACTORS].factors[at % POLYNOMIAL_MOST_FACTORS];
        if (atom)
            return atom;
    }
    return 0;
}
