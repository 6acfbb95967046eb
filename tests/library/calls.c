/* Tests the public API, as an application uses it. */
#include "tests/library/samples.h"

#include <fenv.h>
#include <stdlib.h>

static shaderhone_context *context;

static void test_null_context_and_options(void)
{
    shaderhone_result *result = optimize_text(nullptr, "a.frag", LIT, nullptr);
    REQUIRE(result->num_shaders == 1 && result->num_findings > 0);
    CHECK(result->shaders[0].changed && result->shaders[0].cost_after < result->shaders[0].cost_before);
    CHECK_STRING(result->findings[0].file, "a.frag");
    CHECK_INT(result->findings[0].line, 3);
    char *summary = shaderhone_report((const shaderhone_result *[]){result}, 1, nullptr, nullptr);
    CHECK_CONTAINS(summary, "normalize-dot");
    shaderhone_free(summary);
    check_rewritten(result);
}

static void test_source_is_not_read_past_its_size(void)
{
    size_t size = strlen(LIT);
    char *unterminated = malloc(size);
    REQUIRE(unterminated);
    memcpy(unterminated, LIT, size); // NOLINT(bugprone-not-null-terminated-result)
    shaderhone_source source = {"nameless", unterminated, size, .stage = SHADERHONE_STAGE_FRAGMENT};
    shaderhone_result *result = check_no_defect(shaderhone_optimize(context, &source, 1, nullptr));
    free(unterminated);
    check_rewritten(result);
}

static bool record_include_path(void *paths, const char *path, shaderhone_file *file)
{
    sprintf(strchr(paths, '\0'), "%s ", path);
    return !strcmp(path, "second/diffuse.glsl") && serve_diffuse(file);
}

static void test_include_search_order(void)
{
    char paths[256] = "";
    shaderhone_options options = {
        .include = record_include_path,
        .include_user = paths,
        .include_dirs = (const char *[]){"first/", "second", "third", nullptr},
    };
    check_rewritten(optimize_text(context, "src/a.frag", LIT_BY_INCLUDE, &options));
    CHECK_STRING(paths, "src/diffuse.glsl first/diffuse.glsl second/diffuse.glsl ");
}

static void test_include_fails_without_a_callback(void)
{
    check_failed(optimize_text(context, "a.frag", HEAD "#include \"/dev/null\"\nvoid main() {}\n", nullptr),
                 SHADERHONE_FAILED, "/dev/null");
}

static void test_invalid_arguments_are_rejected(void)
{
    const struct {
        shaderhone_options options;
        const char *message;
    } cases[] = {
        {{.target = "hoper"}, "hopper"},
        {{.max_error = NAN}, "max_error"},
        {{.emit = (shaderhone_language)9}, "emit"},
        {{.num_facts = 1}, "facts"},
        {{.host = true, .host_name = "../a"}, "without a directory"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_failed(optimize_text(context, "a.frag", LIT, &cases[i].options), SHADERHONE_BAD_OPTIONS,
                     cases[i].message);
    check_failed(shaderhone_check(context, nullptr, 0, nullptr), SHADERHONE_BAD_OPTIONS, "no sources");
    check_failed(optimize_text(context, nullptr, LIT, nullptr), SHADERHONE_BAD_OPTIONS, "no name");
    check_failed(optimize_text(context, "a.txt", LIT, nullptr), SHADERHONE_FAILED, "stage");
    shaderhone_source same_stage[] = {{"a.frag", LIT, .size = strlen(LIT)},
                                      {"b.frag", LIT, .size = strlen(LIT)}};
    check_failed(shaderhone_optimize(context, same_stage, 2, &(shaderhone_options){.link = true}),
                 SHADERHONE_FAILED, "only one");
}

static void test_suffixes_select_stage_and_language(void)
{
    const struct {
        const char *name;
        shaderhone_identity expected;
    } cases[] = {
        {"x/a.b.frag", {SHADERHONE_STAGE_FRAGMENT, SHADERHONE_GLSL, 5}},
        {"a.VERT.Hlsl", {SHADERHONE_STAGE_VERTEX, SHADERHONE_HLSL, 1}},
        {"a.comp.hlsl.spv", {SHADERHONE_STAGE_COMPUTE, SHADERHONE_SPIRV, 1}},
        {"a.cs.hlsl", {SHADERHONE_STAGE_COMPUTE, SHADERHONE_HLSL, 1}},
        {"a.cs", {SHADERHONE_STAGE_AUTO, SHADERHONE_LANGUAGE_AUTO, 4}},
        {"a.frag/b", {SHADERHONE_STAGE_AUTO, SHADERHONE_LANGUAGE_AUTO, 8}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shaderhone_identity actual = shaderhone_identify(cases[i].name), expected = cases[i].expected;
        CHECK_THAT(actual.stage == expected.stage && actual.language == expected.language &&
                       actual.stem_size == expected.stem_size,
                   "%s", cases[i].name);
    }
}

static void test_rounding_mode_does_not_affect_output(void)
{
    static const char text[] =
        HEAD "varying float x;\nvoid main() { gl_FragColor = vec4(x * 0.1 * 0.7 / 3.0); }\n";
    shaderhone_options options = {.always_emit = true};
    shaderhone_result *expected = optimize_text(context, "a.frag", text, &options);
    fesetround(FE_DOWNWARD);
    shaderhone_context *in_process_context =
        shaderhone_context_create(&(shaderhone_context_options){.in_process = true});
    shaderhone_result *actual = optimize_text(in_process_context, "a.frag", text, &options);
    shaderhone_context_destroy(in_process_context);
    fesetround(FE_TONEAREST);
    if (CHECK(expected->num_outputs && actual->num_outputs))
        CHECK_STRING(actual->outputs[0].data, expected->outputs[0].data);
    shaderhone_result_free(expected);
    shaderhone_result_free(actual);
}

static void test_manifest_evaluation_and_truncation(void)
{
    static const char text[] =
        HEAD "uniform float a;\nvarying vec4 v;\nvoid main() { gl_FragColor = v * exp2(sqrt(a)); }";
    shaderhone_result *result = optimize_text(context, "a.frag", text, &(shaderhone_options){.host = true});
    REQUIRE(result->num_outputs == 3);
    const shaderhone_output *json = &result->outputs[1];
    CHECK(shaderhone_is_host_file(json->data, json->size) && !shaderhone_is_host_file("{}", 2));
    const shaderhone_uniform *derived;
    shaderhone_manifest *manifest = shaderhone_manifest_open(json->data, json->size);
    CHECK(shaderhone_manifest_set(manifest, "a", (double[]){9}, 1));
    if (CHECK_INT(shaderhone_manifest_evaluate(manifest, &derived), 1))
        CHECK_NEAR(*(const float *)derived->data, 8, 1e-6);
    CHECK(!shaderhone_manifest_repack(manifest, false, nullptr, 0, 1, nullptr));
    CHECK_CONTAINS(shaderhone_manifest_error(manifest), "no vertex layout");
    shaderhone_manifest_close(manifest);

    for (size_t size = 0; size + 2 < json->size; size += 7) {
        manifest = shaderhone_manifest_open(json->data, size);
        CHECK(shaderhone_manifest_error(manifest) && !shaderhone_manifest_evaluate(manifest, &derived));
        shaderhone_manifest_close(manifest);
    }
    shaderhone_result_free(result);
}

/* A program that was built with release 0.2 may pass its own, shorter, results. */
static void test_reports_read_only_the_fields_of_the_command(void)
{
    shaderhone_result *result = optimize_text(context, "a.frag", LIT, nullptr), copy;
    memcpy(memset(&copy, 0xff, sizeof copy), result, offsetof(shaderhone_result, capture));
    for (shaderhone_format format = SHADERHONE_FORMAT_TEXT; format <= SHADERHONE_FORMAT_PATCH; format++) {
        shaderhone_report_options options = {.format = format};
        char *expected = shaderhone_report((const shaderhone_result *[]){result}, 1, &options, nullptr),
             *actual = shaderhone_report((const shaderhone_result *[]){&copy}, 1, &options, nullptr);
        CHECK_STRING(actual, expected);
        shaderhone_free(expected);
        shaderhone_free(actual);
    }
    shaderhone_result_free(result);
}

static void test_invalid_measuring_arguments_are_rejected(void)
{
    shaderhone_variant variant = {&(shaderhone_source){.name = "a.frag"}, .num_sources = 1};
    check_failed(shaderhone_verify(context, &variant, nullptr, nullptr, nullptr), SHADERHONE_BAD_OPTIONS,
                 "no sources");
    check_failed(
        shaderhone_bench(context, &variant, nullptr, nullptr, &(shaderhone_measure_options){.duration = NAN}),
        SHADERHONE_BAD_OPTIONS, "duration");
    check_failed(
        shaderhone_bench_capture(context, "a", nullptr, 0, &(shaderhone_measure_options){.images = true}),
        SHADERHONE_BAD_OPTIONS, "only for verify");
    check_failed(shaderhone_verify_capture(context, nullptr, nullptr, 0, nullptr), SHADERHONE_BAD_OPTIONS,
                 "no path");
    check_failed(shaderhone_verify_capture(context, "a", nullptr, 1, nullptr), SHADERHONE_BAD_OPTIONS,
                 "no name");
    check_failed(shaderhone_capture(context, "a", nullptr, nullptr), SHADERHONE_BAD_OPTIONS,
                 "URL or a program");
}

int main(void)
{
    context = shaderhone_context_create(nullptr);
    RUN_TEST(test_null_context_and_options);
    RUN_TEST(test_source_is_not_read_past_its_size);
    RUN_TEST(test_include_search_order);
    RUN_TEST(test_include_fails_without_a_callback);
    RUN_TEST(test_invalid_arguments_are_rejected);
    RUN_TEST(test_suffixes_select_stage_and_language);
    RUN_TEST(test_rounding_mode_does_not_affect_output);
    RUN_TEST(test_manifest_evaluation_and_truncation);
    RUN_TEST(test_reports_read_only_the_fields_of_the_command);
    RUN_TEST(test_invalid_measuring_arguments_are_rejected);
    shaderhone_context_destroy(context);
    return check_finish();
}
