/* A fast, deterministic substitute for the fuzzers. Each parser gets its seed unchanged, truncated and
 * mutated. */
#include "driver/render/scene.h"
#include "tests/check.h"
#include "tests/fuzz/targets.h"
#include "tests/render/stock_compiler.h"

#include <stdlib.h>

enum { MUTATION_COUNT = 300 };

static struct arena *arena;
static const char *seeds, *manifest, *capture_payload_path;

static void check_mutations(enum fuzz_target target, const char *seed, size_t size)
{
    CHECK(fuzz_run(target, seed, size, manifest));
    int rejected_count = 0;
    for (unsigned copy = 0; copy < MUTATION_COUNT; copy++) {
        /* A separate allocation lets the sanitizer detect a read past the end. */
        size_t copy_size = copy % 3 ? size : 1 + (size_t)(scene_hash_to_fraction(copy, 0) * (double)size);
        char *bytes = malloc(copy_size);
        REQUIRE(bytes);
        memcpy(bytes, seed, copy_size);
        for (unsigned change = 0; change < copy % 3; change++)
            bytes[(size_t)(scene_hash_to_fraction(copy, 1 + change) * (double)copy_size)] =
                (char)(copy % 2 ? seed[(size_t)(scene_hash_to_fraction(copy, 5 + change) * (double)size)]
                                : (int)(copy * 7));
        rejected_count += !fuzz_run(target, bytes, copy_size, manifest);
        free(bytes);
    }
    CHECK(rejected_count > 0 && rejected_count < MUTATION_COUNT);
}

static void check_file_mutations(enum fuzz_target target, const char *name)
{
    size_t size = 0;
    const char *text = system_read_file(arena, arena_printf(arena, "%s/%s", seeds, name), &size);
    REQUIRE(text);
    check_mutations(target, text, size);
}

static void test_source_parser(void)
{
    check_file_mutations(FUZZ_SOURCE, "seed.frag");
}

static void test_spirv_parser(void)
{
    struct render_program program = render_load_program(arena, arena_printf(arena, "%s/seed", seeds));
    struct raw_file module =
        glslang_compile_stage(arena, &program, STAGE_FRAGMENT, &(struct render_string_list){});
    check_mutations(FUZZ_SPIRV, module.bytes, module.size);
}

static void test_facts_parser(void)
{
    check_file_mutations(FUZZ_FACTS, "seed.facts");
}

static void test_manifest_parser(void)
{
    check_mutations(FUZZ_MANIFEST, manifest, strlen(manifest));
}

static void test_values_parser(void)
{
    check_file_mutations(FUZZ_VALUES, "seed.values");
}

static void test_capture_parser(void)
{
    size_t size = 0;
    const char *payload = system_read_file(arena, capture_payload_path, &size);
    REQUIRE(payload);
    check_mutations(FUZZ_CAPTURE, payload, size);
}

static int run_tests(struct arena *test_arena, int count, char **arguments)
{
    arena = test_arena;
    capture_payload_path = arguments[1];
    seeds = arguments[count - 1];
    struct render_program program = render_load_program(arena, arena_printf(arena, "%s/seed", seeds));
    struct render_string_list options =
        string_list_split(arena, "--host --pack-attributes --reorder-position", " ");
    program =
        render_optimize_program(arena, &program, &options, system_create_temp_directory(arena), nullptr);
    manifest = system_read_file(arena, arena_printf(arena, "%s.json", program.stem), nullptr);
    if (!manifest)
        arena_fail(arena, "the tool wrote no manifest");
    RUN_TEST(test_source_parser);
    RUN_TEST(test_spirv_parser);
    RUN_TEST(test_facts_parser);
    RUN_TEST(test_manifest_parser);
    RUN_TEST(test_values_parser);
    RUN_TEST(test_capture_parser);
    return check_finish();
}

int main(int count, char **arguments)
{
    return system_run_main(count, arguments, run_tests);
}
