# The parts share one scope. A part may use a later one only inside its functions.
recorder_parts = []
foreach name : [
  'formats', 'file', 'state', 'context', 'tracking', 'reader', 'images', 'inputs', 'frame', 'actions', 'schedule', 'hooks', 'session',
]
  recorder_parts += files('recorder' / name + '.js')
endforeach
recorder = custom_target(
  'recorder',
  input: recorder_parts,
  output: ['recorder.js', 'recorder.c'],
  command: [find_program('bundle-recorder'), '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: [get_option('datadir') / 'shaderhone', false],
)
replay_sources += recorder[1]
replay_sources += files(
  'backend.c', 'browser.c', 'capture.c', 'clock.c', 'dialect.c', 'indices.c', 'inputs.c', 'objects.c', 'player.c', 'program.c', 'record.c',
)
