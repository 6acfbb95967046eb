replay_sources += files('backend.c', 'helper.c', 'record.c', 'spirv_link.c')
