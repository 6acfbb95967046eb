random_shaders = executable(
  'random-shaders',
  files('detect.c', 'expressions.c', 'generator.c', 'oracle.c', 'random_shaders.c'),
  dependencies: [harness_dep, driver_dep],
)
test('random-shaders', random_shaders, args: ['1', '34'], priority: 5, timeout: 600)
