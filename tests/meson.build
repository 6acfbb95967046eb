# The tests of the build examples and of the generated modules run these.
find_program('cmake', version: '>= 4.4')
find_program('node', version: '>= 26')

stored_capture = files('webgl/version1.capture')

subdir('render')
subdir('runner')
subdir('random')
subdir('fuzz')
subdir('host')
subdir('library')
subdir('vertex')
subdir('renderdoc')
subdir('webgl')
subdir('cli')

# Each entry is DIRECTORY/NAME_test.c, which runs as the test DIRECTORY-NAME.
unit_tests = {
  'algebra': ['guards', 'position'],
  'analysis': ['analyses', 'range'],
  'backend': ['names', 'verify'],
  'diff': ['builds', 'exactness', 'files', 'text_edit'],
  'facts': ['facts'],
  'flatten': ['quads'],
  'frontend': ['glsl', 'limits', 'preprocess', 'resolve'],
  'hlsl': ['expressions', 'intrinsics', 'reflection', 'types'],
  'ir': ['evaluate', 'folding', 'initialize', 'match'],
  'precision': ['error_bounds'],
  'program': ['checkpoint'],
  'spirv': ['preserve', 'spirv'],
  'support': ['min_cut'],
  'verify': ['interpret', 'roll_back', 'self_check'],
}
foreach directory, names : unit_tests
  foreach name : names
    test_name = directory + '-' + name
    program = executable(
      test_name + '-test',
      directory / name + '_test.c',
      dependencies: driver_dep,
      link_args: name == 'roll_back' ? '-Wl,--wrap=self_check_program' : [],
    )
    test(test_name, program, protocol: 'tap', timeout: 120)
  endforeach
endforeach

test('lint-structure', find_program('python3'), args: ['-B', files('lint/test_structure.py')])
