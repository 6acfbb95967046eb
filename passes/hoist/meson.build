passes_sources += files(
  'access_path.c', 'dependence.c', 'hoist.c', 'pack.c', 'record.c', 'select.c', 'translate.c',
)
