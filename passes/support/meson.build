passes_sources += files('arena.c', 'map.c', 'min_cut.c', 'text.c')
