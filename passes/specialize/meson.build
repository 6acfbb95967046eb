passes_sources += files('specialize.c')
