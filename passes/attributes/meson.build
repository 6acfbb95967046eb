passes_sources += files(
  'attributes.c', 'compress.c',
)
