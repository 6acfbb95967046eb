passes_sources += files(
  'accumulators.c', 'algebra.c', 'cancellation.c', 'expand.c', 'factors.c', 'guards.c', 'magnitude.c', 'matrices.c',
  'reassociate.c', 'rebuild.c', 'rules.c', 'tree.c',
)
