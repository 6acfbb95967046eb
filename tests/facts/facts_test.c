#include "tests/facts/shader.h"

static const char declarations[] = "#version 450\n"
                                   "struct Light { vec3 direction; vec4 colour; float a; };\n"
                                   "uniform Light lights[4];\n"
                                   "uniform float weights[3];\n"
                                   "uniform Scene { vec4 tint; int mode; } scene;\n"
                                   "uniform int which;\n"
                                   "uniform sampler2D image;\n"
                                   "uniform usampler2D ids;\n"
                                   "buffer Counts { float total; };\n"
                                   "in vec2 uv;\n"
                                   "out vec4 colour;\n";

static struct test_program *read_expression(const char *expression, const char *facts)
{
    return read_program(
        arena_printf(arena, "%svoid main() { colour = vec4(%s); }\n", declarations, expression), facts);
}

/* Returns the facts of the input that supplies the first component of `expression`. */
static const struct fact *get_fact(const char *expression, const char *facts)
{
    struct test_program *test = read_expression(expression, facts);
    unsigned component = 0;
    ir_value *source = ir_trace_component(get_stored_value(test->module), &component);
    CHECK_INT(test->facts->errors.count, 0);
    return facts_get(test->facts, test->module, source->op == IR_CONVERT ? source->operands[0] : source);
}

static const char *get_first_error(const struct facts *facts)
{
    const struct fact_error *error = facts->errors.items;
    return error ? arena_printf(arena, "%s:%u: %s", error->file, error->line, error->message) : "";
}

static void test_accepts_encodings_and_line_endings(void)
{
    static const char *const files[] = {
        "version 1\n\nuniform gain range 0 2\n",
        "\xef\xbb\xbfversion 1\r\n# caf\xe9\r\n\tuniform  gain\trange 0.0 2.0f // \xe2\x82\xac\r\n",
        "# old\r\runiform gain range 0 2e0",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct facts *facts = read_facts(files[i]);
        CHECK_STRING(get_first_error(facts), "");
        REQUIRE(facts->lines.count == 1);
        CHECK_INT(facts->lines.items[0].line, 3);
        CHECK_NEAR(facts_get_by_name(facts, STAGE_VERTEX, FACT_UNIFORM, "gain", 1)->high[0], 2, 0);
    }
}

static void test_errors_have_file_line_and_cause(void)
{
    static const char *const cases[][2] = {
        {"\nuniforms a unit", "project.facts:2: a fact starts with"},
        {"uniform a", "not `the end of the line`"},
        {"uniform a, b unit", "without spaces"},
        {"uniform a filter linear", "not `filter`; it may have: constant"},
        {"uniform a range 1 0", "the lower one first"},
        {"uniform a range 0 nan", "`range` needs"},
        {"uniform a range 0,5 1", "`range` needs"},
        {"uniform a constant 1e99", "that a float can hold"},
        {"texture a format rgba9", "`format` needs"},
        {"texture a size 64.5 2", "`size` needs"},
        {"uniform caf\xe9 unit", "byte 0xe9"},
        {"version 2\nuniform a glows", "version 1, not 2"},
        {"uniform a unit\nversion 1", "before all facts"},
        {"program", "needs file stems"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct facts *facts = read_facts(cases[i][0]);
        CHECK_CONTAINS(get_first_error(facts), cases[i][1]);
        CHECK_INT(facts->errors.count, 1);
    }
    struct facts *wide = facts_create(arena, "");
    CHECK(!facts_add_file(wide, "wide", "\xff\xfeu\0n\0", 6));
    CHECK_CONTAINS(get_first_error(wide), "UTF-16");
}

static void test_truncated_files(void)
{
    const char *text =
        "version 1\nprogram b*\nuniform a[*].xy,b constant 1 2 texel-size-of t // c\r\ntexture * size 4 4";
    for (size_t size = 0; size <= strlen(text); size++) {
        char *copy = malloc(size + !size);
        REQUIRE(copy);
        for (size_t i = 0; i < size; i++)
            copy[i] = text[i];
        struct facts *facts = facts_create(arena, "blur");
        bool is_valid = facts_add_file(facts, "cut", copy, size);
        free(copy);
        CHECK(is_valid == (facts->errors.count == 0) && facts->lines.count <= 2);
    }
}

static void test_matches_wildcards_members_and_components(void)
{
    CHECK_INT(get_fact("lights[1].direction, 0", "uniform lights[*].direction unit")->unit_components, 7);
    CHECK_INT(get_fact("lights[which].colour", "uniform lights range 0 1")->ranged_components, 15);
    CHECK_INT(get_fact("lights[1].colour", "uniform *colour.rgb range 0 1")->ranged_components, 7);
    CHECK_INT(get_fact("lights[1].colour", "uniform lights[2] range 0 1")->ranged_components, 0);
    CHECK_INT(get_fact("lights[1].colour", "uniform lights[1].a range 0 1")->ranged_components, 0);
    CHECK_INT(get_fact("scene.tint", "uniform which,scene.tint range 0 1")->ranged_components, 15);
    CHECK_INT(get_fact("scene.tint", "uniform Scene.tint range 0 1")->ranged_components, 15);
    CHECK_NEAR(get_fact("scene.tint", "uniform scene.tint.wx constant 7 8")->low[3], 7, 0);
    CHECK_NEAR(get_fact("weights[2]", "uniform weights constant 1 2 3")->low[0], 3, 0);
    CHECK_INT(facts_find_axis(get_fact("scene.tint", "uniform scene.tint.zw texel-size-of im*"), 3,
                              MEASURE_TEXEL_SIZE, "image"),
              1);
}

static void test_wildcards_skip_incompatible_items(void)
{
    CHECK_INT(get_fact("gl_FragCoord", "varying * range 0 1")->ranged_components, 0);
    CHECK_INT(get_fact("uv, uv", "uniform * range 0 1")->ranged_components, 0);
    CHECK_INT(get_fact("total", "uniform * range 0 1")->ranged_components, 0);
    CHECK_INT(get_fact("texture(ids, uv)", "texture * format rgba8")->ranged_components, 0);
    CHECK_INT(get_fact("which", "uniform * constant 0.5")->constant_components, 0);
    CHECK_INT(get_fact("scene.tint", "program other\nuniform * range 0 1")->ranged_components, 0);
    CHECK_INT(get_fact("scene.tint", "program other,bl*\nuniform * range 0 1")->ranged_components, 15);
}

static void test_later_lines_override(void)
{
    CHECK_INT(get_fact("texture(image, uv)", "texture * format rgba8")->ranged_components, 15);
    CHECK_INT(get_fact("texture(image, uv)", "texture * format rgba8\ntexture image format rgba16f")
                  ->ranged_components,
              0);
    CHECK_INT(get_fact("which", "uniform * constant 1\nuniform which unknown")->constant_components, 0);
    /* A dynamic index may select the overridden element. */
    const struct fact *any =
        get_fact("weights[which]", "uniform weights constant 1\nuniform weights[1] range 0 9");
    CHECK(any->constant_components == 0 && any->low[0] == 0 && any->high[0] == 9);
    CHECK_INT(get_fact("weights[which]", "uniform weights[1] constant 1")->ranged_components, 0);
}

static void test_rejects_type_mismatches(void)
{
    static const char *const cases[][2] = {
        {"uniform scene.tint constant 1 2", "project.facts:1: `scene.tint` has type vec4"},
        {"uniform weights constant 1 2", "one for each component"},
        {"uniform which constant 1.5", "whole numbers"},
        {"uniform which unit", "a vector of floats"},
        {"uniform scene.tint texel-size-of image", "select one component for each axis"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(get_first_error(read_expression("0", cases[i][0])->facts), cases[i][1]);
}

static void test_reports_unmatched_lines(void)
{
    struct test_program *test =
        read_expression("0", "uniform lights[3].a range 0 1\nuniform lights[4].a range 0 1\n");
    CHECK(test->facts->lines.items[0].matched && !test->facts->lines.items[1].matched);
    CHECK(facts_add_pragma(test->facts, STAGE_VERTEX, "blur.vert", 3, "uniform missing constant 1"));
    CHECK(facts_match(test->facts, test->module));
    CHECK(facts_add_pragma(test->facts, STAGE_FRAGMENT, "blur.frag", 7, "uniform missing constant 1"));
    CHECK(!facts_match(test->facts, test->module));
    CHECK_CONTAINS(get_first_error(test->facts), "blur.frag:7: this shader has no uniform `missing`");
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_accepts_encodings_and_line_endings);
    RUN_TEST(test_errors_have_file_line_and_cause);
    RUN_TEST(test_truncated_files);
    RUN_TEST(test_matches_wildcards_members_and_components);
    RUN_TEST(test_wildcards_skip_incompatible_items);
    RUN_TEST(test_later_lines_override);
    RUN_TEST(test_rejects_type_mismatches);
    RUN_TEST(test_reports_unmatched_lines);
    arena_destroy(arena);
    return check_finish();
}
