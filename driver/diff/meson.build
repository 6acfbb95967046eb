driver_sources += files(
  'attributes.c', 'available_values.c', 'barriers.c', 'branches.c', 'builds.c', 'code_motion.c', 'constants.c',
  'dead_locals.c', 'diff.c', 'edit_set.c', 'exactness.c', 'legality.c', 'legality_operands.c', 'match.c',
  'name_flow.c', 'new_variables.c', 'print.c', 'print_operations.c', 'qualifiers.c', 'range_kinds.c', 'rewrites.c',
  'selection.c', 'source_lines.c', 'source_text.c', 'text_edit.c', 'trace.c', 'unroll.c', 'variable_check.c',
)
