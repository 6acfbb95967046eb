runner_library = static_library('runner', files('case.c', 'directives.c', 'report.c'), dependencies: harness_dep)
shader_runner = executable('run-shader-tests', 'main.c', link_with: runner_library, dependencies: harness_dep)

test(
  'shaders',
  shader_runner,
  args: ['--tap', '-j', '0', 'testdata'],
  workdir: meson.project_source_root(),
  protocol: 'tap',
  priority: 10,
  timeout: 900,
)
test(
  'runner',
  executable('runner-test', 'runner_test.c', link_with: runner_library, dependencies: harness_dep),
  protocol: 'tap',
  timeout: 120,
)
