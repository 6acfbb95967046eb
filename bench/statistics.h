#ifndef SHADERHONE_BENCH_STATISTICS_H
#define SHADERHONE_BENCH_STATISTICS_H

#include <stddef.h>

double compute_geometric_mean(const double *values, size_t count);
/* Returns Spearman's rank correlation of `a` and `b`; ties get their mean rank. Returns NaN if either is
 * constant. */
double compute_rank_correlation(const double *a, const double *b, size_t count);

#endif
