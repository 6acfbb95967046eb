#include "bench/statistics.h"

#include <math.h>

double compute_geometric_mean(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log(values[i]);
    return exp(sum / (double)count);
}

/* Returns the rank of `values[index]` minus the mean rank. */
static double compute_centered_rank(const double *values, size_t count, size_t index)
{
    double rank = 0;
    for (size_t i = 0; i < count; i++)
        rank += ((values[index] > values[i]) - (values[index] < values[i])) / 2.0;
    return rank;
}

double compute_rank_correlation(const double *a, const double *b, size_t count)
{
    double product = 0, squares_a = 0, squares_b = 0;
    for (size_t i = 0; i < count; i++) {
        double rank_a = compute_centered_rank(a, count, i), rank_b = compute_centered_rank(b, count, i);
        product += rank_a * rank_b;
        squares_a += rank_a * rank_a;
        squares_b += rank_b * rank_b;
    }
    return product / sqrt(squares_a * squares_b);
}
