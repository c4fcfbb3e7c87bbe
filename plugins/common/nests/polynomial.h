/* Polynomials with 64-bit coefficients that wrap around, as addresses do. Their variables are
 * called atoms, and are numbered from 1. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_POLYNOMIAL_H
#define MLCC_PLUGINS_COMMON_NESTS_POLYNOMIAL_H

#include <stdbool.h>
#include <stdint.h>

enum { POLYNOMIAL_MOST_TERMS = 12, POLYNOMIAL_MOST_FACTORS = 4 };

struct monomial {
    uint64_t coefficient;
    uint16_t factors[POLYNOMIAL_MOST_FACTORS]; /* in falling order, and then zeros */
};

/* A zeroed struct is 0. Whatever is computed from an invalid polynomial is invalid too. */
struct polynomial {
    bool is_invalid; /* it would have too many terms or factors */
    unsigned count;
    struct monomial terms[POLYNOMIAL_MOST_TERMS]; /* by rising degree */
};

struct polynomial polynomial_constant(int64_t constant);
struct polynomial polynomial_atom(unsigned atom);

struct polynomial polynomial_add(struct polynomial left, struct polynomial right);
struct polynomial polynomial_subtract(struct polynomial left, struct polynomial right);
struct polynomial polynomial_multiply(struct polynomial left, struct polynomial right);
struct polynomial polynomial_plus(struct polynomial polynomial, int64_t constant);
struct polynomial polynomial_times(struct polynomial polynomial, int64_t constant);

/* Keeps the low `bytes` of each coefficient, with their sign. */
struct polynomial polynomial_wrap(struct polynomial polynomial, unsigned bytes);

/* What `atom` is multiplied by. */
struct polynomial polynomial_coefficient(const struct polynomial *polynomial, unsigned atom);
struct polynomial polynomial_substitute(struct polynomial polynomial, unsigned atom,
                                        struct polynomial value);

bool polynomial_has(const struct polynomial *polynomial, unsigned atom);
bool polynomial_is_constant(const struct polynomial *polynomial);
int64_t polynomial_constant_term(const struct polynomial *polynomial);
bool polynomial_equal(const struct polynomial *left, const struct polynomial *right);
bool polynomial_differs_by_constant(const struct polynomial *left, const struct polynomial *right);

/* Visits the atoms. `position` starts as 0, and the result is 0 after the last one. */
unsigned polynomial_next_atom(const struct polynomial *polynomial, unsigned *position);

#endif
