fixtures = meson.current_source_dir() / 'fixtures'
test(
  'manifest',
  executable('manifest-test', 'manifest_test.c', dependencies: driver_dep),
  args: fixtures / 'version1.json',
  protocol: 'tap',
)

test(
  'host-agreement',
  executable('host-agreement', 'agreement.c', dependencies: [harness_dep, driver_dep]),
  args: [meson.project_source_root() / 'testdata/hoist', '--', '--reorder-position', '--only', 'hoist'],
  depends: shaderhone,
  timeout: 300,
)

# Generates the header as an engine's build would.
example_files = custom_target(
  'spotlight',
  input: ['fixtures/spotlight.vert', 'fixtures/spotlight.frag'],
  output: ['spotlight.h', 'spotlight.json', 'spotlight.vert', 'spotlight.frag'],
  command: [shaderhone, 'optimize', '-q', '--host', '--reorder-position', '-o', '@OUTDIR@', '@INPUT@'],
  env: {'ASAN_OPTIONS': 'detect_leaks=0'},
)
test(
  'host-example',
  executable('host-example', 'example.c', example_files[0], dependencies: harness_dep),
  args: [fixtures, meson.current_build_dir()],
  timeout: 120,
)

layout_files = custom_target(
  'layouts',
  input: ['fixtures/layouts.vert', 'fixtures/layouts.frag'],
  output: ['layouts.h', 'layouts.json', 'layouts.vert', 'layouts.frag'],
  command: [shaderhone, 'optimize', '-q', '--host', '--link', '--only', 'hoist', '-o', '@OUTDIR@', '@INPUT@'],
  env: {'ASAN_OPTIONS': 'detect_leaks=0'},
)
test(
  'host-blocks',
  executable('host-blocks-test', 'block_test.c', layout_files[0], include_directories: project_root, dependencies: math_dep),
  protocol: 'tap',
)
