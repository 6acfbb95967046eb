cli_environment = {
  'SHADERHONE': shaderhone.full_path(),
  'SHADERHONE_LIBRARY': shaderhone_library.full_path(),
  'BUILD': meson.project_build_root(),
  'SANITIZERS': get_option('b_sanitize'),
  'PYTHONPATH': meson.project_source_root() / 'python',
}
cli_topics = ['usage', 'files', 'sources', 'names', 'reports', 'builds', 'measure']
# An unsanitized Python interpreter cannot load a sanitized library.
if get_option('b_sanitize') == 'none'
  cli_topics += 'python'
endif
foreach topic : cli_topics
  test(
    'cli-' + topic,
    find_program('python3'),
    args: ['-B', files('test_@0@.py'.format(topic))],
    env: cli_environment,
    depends: shaderhone,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

test(
  'cli-capture',
  with_display,
  args: [find_program('python3').full_path(), '-B', files('test_capture.py')],
  env: cli_environment,
  depends: [shaderhone, recorded_programs],
  protocol: 'tap',
  timeout: 300,
)
