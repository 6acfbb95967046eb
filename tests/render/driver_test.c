/* driver-test TEST_PROGRAM...
 * Checks the engine in processes with other drivers, and runs the given tests under Vulkan's validation
 * layer. */
#include "driver/render/compare.h"
#include "tests/check.h"
#include "tests/render/environment.h"
#include "tests/render/example.h"

#include <stdio.h>

static struct arena *arena;
static char **arguments;

/* Runs in a child process. */
static int print_verdict(const char *api)
{
    bool is_es = are_strings_equal(api, "es");
    struct example_program example = {.stages[STAGE_FRAGMENT] =
                                          "@layout(location = 0) out vec4 c; void main() { c = vec4(1); }"};
    bool is_vulkan = are_strings_equal(api, "vulkan");
    struct render_program program = example_create_program(arena, example,
                                                           is_es       ? ES3
                                                           : is_vulkan ? GL4
                                                                       : "#version 330\n");
    struct render_options options = {.has_explicit_api = is_vulkan, .api = API_VULKAN};
    struct render_verdict verdict = render_verify_program(
        arena, &program, &program, &options, &(struct render_comparison_settings){.round_count = 1});
    printf("%s: %s%s\n",
           verdict.lacks_renderer           ? "no renderer"
           : verdict.outcome == RENDER_SAME ? "same"
                                            : "error",
           verdict.detail, verdict.outcome == RENDER_SAME ? verdict.renderer->version : "");
    return 0;
}

/* Loaders leak when they reject a driver, and so does the validation layer. */
static struct command_result run_with_variables(const char *variables, const char *program,
                                                const char *argument)
{
    struct render_string_list command =
        string_list_split(arena, arena_printf(arena, "env ASAN_OPTIONS=detect_leaks=0 %s", variables), " ");
    string_list_add(arena, &command, program, argument, nullptr);
    struct command_result result = system_run_command(arena, nullptr, &command);
    CHECK_THAT(result.status == 0, "%s %s: status %d: %.2000s", variables, program, result.status,
               result.output);
    return result;
}

static void expect_output(const char *variables, const char *api, const char *pattern)
{
    const char *output = run_with_variables(variables, arguments[0], api).output;
    CHECK_THAT(source_find_match(arena, output, pattern), "%s: %s", variables, output);
}

static void test_selects_renderer_by_name(void)
{
    expect_output("SHADERHONE_RENDERER=LLVMpipe", "gl", "^same: OpenGL 4");
    expect_output("SHADERHONE_RENDERER=LLVMpipe", "vulkan", "^same: Vulkan 1");
    expect_output("SHADERHONE_RENDERER=absent", "es",
                  "^no renderer: .*SHADERHONE_RENDERER=absent.*'llvmpipe");
    expect_output("SHADERHONE_RENDERER=absent", "vulkan",
                  "^no renderer: .*SHADERHONE_RENDERER=absent.*'llvmpipe");
    expect_output("SHADERHONE_RENDERER=hardware", "vulkan", "^no renderer: no Vulkan 1.3 device matches");
    expect_output("SHADERHONE_RENDERER=", "vulkan", "^same: Vulkan 1");
}

static void test_reports_missing_driver(void)
{
    const char *empty = system_create_temp_directory(arena);
    expect_output(arena_printf(arena, "SHADERHONE_RENDERER= __EGL_VENDOR_LIBRARY_DIRS=%s", empty), "es",
                  "^no renderer: no OpenGL ES 3 device was found");
    expect_output(arena_printf(arena, "SHADERHONE_RENDERER= VK_ICD_FILENAMES=%s/absent.json", empty),
                  "vulkan", "^no renderer: no Vulkan 1.3 device was found");
}

/* An empty file on the search path makes dlopen fail, as a missing library does. */
static void test_reports_missing_loader(void)
{
    static const char *const cases[][2] = {
        {"libEGL.so.1", "gl"}, {"libGLESv2.so.2", "es"}, {"libvulkan.so.1", "vulkan"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *directory = system_create_temp_directory(arena);
        system_write_file(arena, arena_printf(arena, "%s/%s", directory, cases[i][0]), "", 0);
        expect_output(arena_printf(arena, "LD_LIBRARY_PATH=%s", directory), cases[i][1],
                      arena_printf(arena, "^no renderer: drawing needs %s", cases[i][0]));
    }
}

static void test_uses_older_contexts(void)
{
    expect_output("MESA_GLES_VERSION_OVERRIDE=3.1", "es", "^same: OpenGL ES 3.1");
    expect_output("MESA_GLES_VERSION_OVERRIDE=3.0", "es",
                  "^error: .* needs OpenGL ES 3.1, but .* has OpenGL ES 3.0");
    expect_output("MESA_GL_VERSION_OVERRIDE=3.3COMPAT", "gl", "^same: OpenGL 3.3");
}

static void test_vulkan_usage_is_valid(void)
{
    static const char variables[] =
        "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer "
        "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";
    for (char **program = arguments + 1; *program; program++) {
        struct command_result result = run_with_variables(variables, *program, nullptr);
        CHECK(strstr(result.errors, "Insert instance layer \"VK_LAYER_KHRONOS_validation\""));
        const char *error = source_find_match(arena, result.output, "Validation Error.*");
        CHECK_THAT(!error, "%s: %s", *program, error);
    }
}

static int run_tests(struct arena *main_arena, int argc, char **argv)
{
    arena = main_arena;
    arguments = argv;
    if (argc == 2 && !strchr(argv[1], '/'))
        return print_verdict(argv[1]);
    RUN_TEST(test_selects_renderer_by_name);
    RUN_TEST(test_reports_missing_driver);
    RUN_TEST(test_reports_missing_loader);
    RUN_TEST(test_uses_older_contexts);
    RUN_TEST(test_vulkan_usage_is_valid);
    return check_finish();
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_tests);
}
