render_sources = files(
  'assumptions.c', 'benchmark.c', 'branches.c', 'compare.c', 'drawable.c', 'gl_context.c', 'gl_draw.c', 'gl_inputs.c',
  'gl_link.c', 'gl_reflect.c', 'gl_textures.c', 'gl_timing.c', 'interface.c', 'legalize.cpp', 'manifest.c', 'prepare.c',
  'readback.c', 'readback_image.c', 'renderer.c', 'scene.c', 'source.c', 'spirv_compile.c', 'spirv_reflect.c', 'timing.c',
  'vulkan_device.c', 'vulkan_draw.c', 'vulkan_link.c', 'vulkan_memory.c', 'vulkan_pipeline.c', 'vulkan_resources.c',
)
# EGL, GL and Vulkan are loaded at run time, so that a machine without them can still optimize.
render_dependencies = [driver_dep, common_dep, dependency('epoxy'), dependency('vulkan').partial_dependency(compile_args: true)]
render_sources += files('image.c')
render_dependencies += dependency('libpng')
render_library = static_library(
  'render',
  render_sources,
  dependencies: render_dependencies,
  gnu_symbol_visibility: 'hidden',
)
render_dep = declare_dependency(link_with: render_library, dependencies: render_dependencies)
