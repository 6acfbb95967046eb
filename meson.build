project(
  'shaderhone',
  ['c', 'cpp'],
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['warning_level=2', 'buildtype=release', 'b_ndebug=if-release'],
)

cc = meson.get_compiler('c')
cpp = meson.get_compiler('cpp')
oldest_compilers = {'gcc': '16', 'clang': '22'}
foreach compiler : [cc, cpp]
  if compiler.version().version_compare('<' + oldest_compilers.get(compiler.get_id(), '0'))
    error('shaderhone needs GCC 16 or Clang 22, and found', compiler.get_id(), compiler.version() + '. Set CC and CXX.')
  endif
endforeach
# The c_std and cpp_std of Debian's meson do not reach these standards.
add_project_arguments('--std=c23', language: 'c')
add_project_arguments('--std=c++23', language: 'cpp')

# Without contraction, folded constants and the interpreter give the same bits on every machine.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', language: 'c')
add_project_arguments(
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2', '-Wundef'),
  language: 'c',
)
# glslang is built without RTTI, so code that derives from its classes, or is sanitized, links only without it too.
add_project_arguments('-fno-rtti', language: 'cpp')

project_root = include_directories('.')
math_dep = cc.find_library('m', required: false)
json_dep = dependency('jansson')

glslang_prefix = get_option('glslang_prefix')
if glslang_prefix == ''
  spirv_tools_dep = dependency('SPIRV-Tools')
  # Newer glslang releases have no pkg-config file, so PKG_CONFIG_PATH selects the one beside SPIRV-Tools.
  spirv_tools_prefix = spirv_tools_dep.get_variable('prefix', default_value: '/usr')
  if spirv_tools_prefix != '/usr' and import('fs').exists(spirv_tools_prefix / 'lib/libglslang.so')
    glslang_prefix = spirv_tools_prefix
  endif
endif
if glslang_prefix == ''
  glslang_dep = [dependency('spirv'), cpp.find_library('glslang-default-resource-limits')]
else
  # include_directories() rejects a prefix inside the source tree.
  prefix_headers = '-isystem' + glslang_prefix / 'include'
  prefix_libraries = {}
  foreach name : ['glslang', 'glslang-default-resource-limits', 'SPIRV-Tools', 'SPIRV-Tools-opt']
    prefix_libraries += {name: cpp.find_library(name, dirs: glslang_prefix / 'lib')}
  endforeach
  spirv_tools_dep = declare_dependency(
    compile_args: prefix_headers,
    dependencies: [prefix_libraries['SPIRV-Tools-opt'], prefix_libraries['SPIRV-Tools']],
  )
  glslang_dep = declare_dependency(
    compile_args: prefix_headers,
    dependencies: [prefix_libraries['glslang'], prefix_libraries['glslang-default-resource-limits']],
  )
endif
spirv_cross_dep = dependency('spirv-cross-c-shared')

subdir('passes')
subdir('driver')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
  subdir('bench')
endif
