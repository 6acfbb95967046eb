cli_sources = files(
  'batch.c', 'client.c', 'depfile.c', 'explain.c', 'help.c', 'host_names.c', 'job_list.c', 'main.c', 'measure.c',
  'measure_capture.c', 'measure_shaders.c', 'modes.c', 'pairs.c', 'patches.c', 'plan.c', 'schedule.c', 'settings.c',
  'task.c', 'unmatched.c', 'write.c',
)
cli_sources += files('../../passes/support/arena.c', '../../passes/support/map.c', '../../passes/support/text.c')
subdir('report')
