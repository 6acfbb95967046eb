passes_sources += files(
  'continues.c', 'flatten.c', 'guard.c', 'loops.c', 'nans.c', 'selects.c', 'sink.c', 'speculate.c',
)
