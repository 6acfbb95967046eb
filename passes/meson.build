passes_sources = files('pipeline.c')
foreach directory : [
  'support', 'ir', 'program', 'analysis', 'verify', 'specialize', 'fetches', 'algebra', 'varyings', 'hoist', 'precision',
  'flatten', 'attributes', 'advice',
]
  subdir(directory)
endforeach

passes_library = static_library(
  'passes',
  passes_sources,
  include_directories: project_root,
  dependencies: [math_dep, spirv_tools_dep],
  gnu_symbol_visibility: 'hidden',
)
passes_dep = declare_dependency(
  link_whole: passes_library,
  include_directories: project_root,
  dependencies: [math_dep, spirv_tools_dep],
)
