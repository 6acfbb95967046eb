replay_sources = files('bench.c', 'capture_file.c', 'label.c', 'replacements.c', 'replay.c', 'verify.c')
subdir('renderdoc')
subdir('webgl')

# ASan defines b64_pton as a wrapper of libresolv's, so the linker must not drop that library as unneeded.
resolv_dep = declare_dependency(link_args: '-Wl,--push-state,--no-as-needed,-lresolv,--pop-state')
replay_dependencies = [render_dep, dependency('zlib'), resolv_dep]
replay_library = static_library('replay', replay_sources, dependencies: replay_dependencies, gnu_symbol_visibility: 'hidden')
replay_dep = declare_dependency(link_with: replay_library, dependencies: replay_dependencies)
