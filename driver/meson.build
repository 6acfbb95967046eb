driver_sources = []
subdir('frontend')
subdir('backend')
subdir('diff')

driver_dependencies = [passes_dep, glslang_dep, spirv_cross_dep, json_dep, dependency('threads')]
driver_library = static_library('driver', driver_sources, dependencies: driver_dependencies, gnu_symbol_visibility: 'hidden')
driver_dep = declare_dependency(link_with: driver_library, dependencies: driver_dependencies)

subdir('library')
subdir('cli')

public_headers = include_directories('library/include')
common_library = static_library(
  'common',
  ['support/names.c', 'support/os.c', 'support/supervisor.c', 'support/typo.c'],
  include_directories: project_root,
  gnu_symbol_visibility: 'hidden',
)
common_dep = declare_dependency(
  link_with: common_library,
  include_directories: project_root,
  dependencies: [math_dep, dependency('threads'), dependency('dl')],
)

subdir('render')
subdir('replay')

exports = files('library/exports.map')
shaderhone_library = shared_library(
  'shaderhone',
  library_sources,
  c_args: '-DSHADERHONE_VERSION="@0@"'.format(meson.project_version()),
  include_directories: public_headers,
  dependencies: replay_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'library/exports.map',
    cc.get_supported_link_arguments('-Wl,--gc-sections', '-Wl,-z,pack-relative-relocs'),
  ],
  link_depends: exports,
  soversion: '0',
  install: true,
  install_rpath: glslang_prefix == '' ? '' : glslang_prefix / 'lib',
)

# The library looks for its worker in its own directory, so both can move together.
shaderhone_worker = executable(
  'shaderhone-worker',
  'library/worker_main.c',
  include_directories: public_headers,
  link_with: shaderhone_library,
  install: true,
  install_dir: get_option('libdir'),
  install_rpath: '$ORIGIN',
)

# `capture` preloads this into other programs, which cannot load a sanitized library.
shaderhone_trigger = shared_module(
  'shaderhone-trigger',
  'replay/renderdoc/trigger.c',
  dependencies: [dependency('threads'), dependency('dl')],
  override_options: 'b_sanitize=none',
  install: true,
)

shaderhone_dep = declare_dependency(include_directories: public_headers, link_with: shaderhone_library)

# The relative path from each installation directory to the prefix, which makes an installation relocatable.
to_prefix = {}
foreach directory : ['bindir', 'libdir', 'python_dir']
  steps = []
  foreach part : get_option(directory).split('/')
    steps += '..'
  endforeach
  to_prefix += {directory: '/'.join(steps)}
endforeach

shaderhone = executable(
  'shaderhone',
  cli_sources,
  dependencies: [shaderhone_dep, common_dep],
  link_depends: [shaderhone_worker, shaderhone_trigger],
  install: true,
  install_rpath: '$ORIGIN' / to_prefix['bindir'] / get_option('libdir'),
)

# A generated header is the only way to make users of this dependency build the worker too.
after_worker = custom_target(output: 'after_worker.h', depends: shaderhone_worker, command: 'true', capture: true)
meson.override_dependency('shaderhone', declare_dependency(dependencies: shaderhone_dep, sources: after_worker))
meson.override_find_program('shaderhone', shaderhone)
install_headers('library/include/shaderhone.h')
subdir('library/package')
