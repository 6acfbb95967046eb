/* Represents a component as a sum of products, so that differently written coordinates can be compared. */
#ifndef SHADERHONE_POLYNOMIAL_H
#define SHADERHONE_POLYNOMIAL_H

#include "passes/ir/build.h"

enum { MAX_MONOMIAL_FACTORS = 4, MAX_POLYNOMIAL_TERMS = 8 };

struct monomial_factor {
    ir_value *value;
    uint8_t component;
    bool floored; /* the factor is floor(value) */
    int16_t power;
};

/* `factors` is sorted, as is a polynomial's `terms`. */
struct monomial {
    double coefficient;
    unsigned count;
    struct monomial_factor factors[MAX_MONOMIAL_FACTORS];
};

struct polynomial {
    unsigned count;
    struct monomial terms[MAX_POLYNOMIAL_TERMS];
};

/* Expands `component` of `value`. A subexpression that is too large or not arithmetic becomes a factor. */
const struct polynomial *get_polynomial(struct map *cache, ir_value *value, unsigned component);
/* Adds scale * term to `sum`. Returns false if it would have too many terms. */
bool polynomial_add(struct polynomial *sum, const struct monomial *term, double scale);

/* Returns `component` of `value` as a constant, or as a single factor. */
struct monomial get_monomial(ir_value *value, unsigned component);
/* Multiplies `product` by other^power. Returns false if the result is not representable. */
bool monomial_multiply(struct monomial *product, const struct monomial *other, int power);
/* Compares the factors, ignoring the coefficients. */
int monomial_compare(const struct monomial *a, const struct monomial *b);
/* Builds `term` as a scalar of the float `type`. */
ir_value *monomial_build(ir_builder *builder, const ir_type *type, const struct monomial *term);

#endif
