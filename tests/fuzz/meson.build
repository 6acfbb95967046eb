fuzz_targets = static_library('fuzz', 'targets.c', dependencies: replay_dep)
capture_payload = custom_target(
  input: stored_capture,
  output: 'capture.payload',
  command: ['sh', '-c', 'tail -c +17 | gunzip'],
  feed: true,
  capture: true,
)
test(
  'mutated inputs',
  executable('mutation-test', 'mutation_test.c', link_with: fuzz_targets, dependencies: [replay_dep, harness_dep]),
  args: [capture_payload, meson.current_source_dir() / 'seeds'],
  protocol: 'tap',
  timeout: 300,
)

# Only the clang build that `run` sets up can link this.
executable(
  'fuzzer',
  'fuzzer.c',
  link_with: fuzz_targets,
  dependencies: replay_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
