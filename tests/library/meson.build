foreach name : ['calls', 'workers']
  test(
    'library-' + name,
    executable(
      'test-' + name,
      name + '.c',
      include_directories: project_root,
      dependencies: [shaderhone_dep, math_dep, dependency('threads')],
    ),
    depends: shaderhone_worker,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

test(
  'library-example',
  executable('example', '../../examples/library/optimize.c', dependencies: shaderhone_dep),
  depends: shaderhone_worker,
)

test(
  'library-fake-replay',
  executable('test-fake-replay', 'fake_replay.c', dependencies: replay_dep),
  protocol: 'tap',
  timeout: 120,
)
