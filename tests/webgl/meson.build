foreach name : ['dialect', 'format', 'replay']
  program = executable('webgl-@0@-test'.format(name), name + '_test.c', dependencies: [harness_dep, replay_dep])
  test('webgl-' + name, program, args: stored_capture, protocol: 'tap', timeout: 120)
endforeach
test(
  'webgl-pages',
  find_program('python3'),
  args: ['-B', files('test_pages.py')],
  env: {
    'SHADERHONE': shaderhone.full_path(),
    'SHADERHONE_RENDERER': 'software',
    'GALLIVM_PERF': 'nopt',
    'RECORDER': recorder[0].full_path(),
    'PYTHONPATH': meson.project_source_root() / 'tests/cli',
  },
  depends: [shaderhone, recorder],
  protocol: 'tap',
  timeout: 600,
  priority: 1,
)
