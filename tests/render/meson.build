harness_library = static_library(
  'harness',
  files('comparison.c', 'environment.c', 'findings.c', 'glsl_text.c', 'pool.c', 'program.c', 'stock_compiler.c', 'system.c'),
  c_args: '-DBUILT_TOOL="@0@"'.format(meson.project_build_root() / 'driver' / 'shaderhone'),
  dependencies: render_dep,
)
harness_dep = declare_dependency(link_with: harness_library, dependencies: render_dep)

executable('compare-shaders', 'compare_shaders.c', dependencies: harness_dep)
render_tests = {}
foreach name : ['render', 'verify', 'benchmark', 'timing', 'driver']
  render_tests += {name: executable(name + '-test', name + '_test.c', dependencies: harness_dep)}
  test(
    name == 'render' ? name : 'render-' + name,
    render_tests[name],
    args: name == 'driver' ? [render_tests['render'], render_tests['verify'], render_tests['benchmark']] : [],
    protocol: 'tap',
    timeout: 300,
  )
endforeach
