# RenderDoc cannot be preloaded into a sanitized program.
recorded_programs = []
foreach name, libraries : {'gl': ['egl', 'gl'], 'vulkan': ['vulkan']}
  program_dependencies = [dependency('x11')]
  foreach library : libraries
    program_dependencies += dependency(library)
  endforeach
  recorded_programs += executable(
    name + '-program',
    name + '_program.c',
    include_directories: project_root,
    dependencies: program_dependencies,
    override_options: 'b_sanitize=none',
  )
endforeach
foreach name : ['rectangle.vert', 'texture.frag', 'block.frag']
  recorded_programs += custom_target(
    input: name,
    output: name + '.spv',
    command: [find_program('glslangValidator'), '--quiet', '-V', '@INPUT@', '-o', '@OUTPUT@'],
  )
endforeach

# The recorder looks for its trigger library beside the binary that contains it.
recorded_programs += custom_target(
  input: shaderhone_trigger,
  output: '@PLAINNAME@',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
)
with_display = find_program('with-display')
foreach name : ['record', 'replay']
  program = executable('renderdoc-@0@-test'.format(name), name + '_test.c', dependencies: [harness_dep, replay_dep])
  test(
    'renderdoc-' + name,
    with_display,
    args: program.full_path(),
    depends: [program, recorded_programs],
    workdir: meson.current_build_dir(),
    protocol: 'tap',
    timeout: 300,
  )
endforeach
test(
  'renderdoc-commands',
  with_display,
  args: [find_program('python3').full_path(), '-B', files('test_commands.py')],
  env: {'SHADERHONE': shaderhone.full_path(), 'PYTHONPATH': meson.project_source_root() / 'tests/cli'},
  depends: [recorded_programs, shaderhone],
  workdir: meson.current_build_dir(),
  protocol: 'tap',
  timeout: 300,
)
