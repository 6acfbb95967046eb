passes_sources += files(
  'fetches.c', 'gather.c', 'grid.c', 'grid_build.c', 'merge.c', 'offsets.c', 'sum.c', 'unroll.c',
)
