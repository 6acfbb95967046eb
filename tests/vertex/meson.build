link_dependencies = [harness_dep, driver_dep, shaderhone_dep]
mesh_library = static_library(
  'mesh',
  'mesh.c',
  c_args: '-DMESH_FIXTURES="@0@"'.format(meson.project_source_root() / 'testdata' / 'attributes' / 'fixtures'),
  dependencies: link_dependencies,
)
test(
  'repack',
  executable('repack-test', 'repack_test.c', link_with: mesh_library, dependencies: link_dependencies),
  depends: [shaderhone, shaderhone_worker],
  protocol: 'tap',
  timeout: 300,
)
