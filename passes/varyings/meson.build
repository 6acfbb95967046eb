passes_sources += files(
  'declare.c', 'legality.c', 'match.c', 'move.c', 'pack.c', 'propagate.c', 'select.c', 'uniforms.c', 'varyings.c',
)
