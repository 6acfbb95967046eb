passes_sources += files(
  'hints.c', 'lookup.c', 'lookup_texture.c', 'narrow.c', 'polynomial.c', 'precision.c', 'regions.c',
)
