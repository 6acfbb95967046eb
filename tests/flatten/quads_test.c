/* Tests the check for derivatives in divergent control flow, and code motion on deeply nested branches. */
#include "passes/analysis/cost.h"
#include "passes/analysis/refresh.h"
#include "passes/flatten/flatten.h"
#include "passes/support/text.h"
#include "passes/verify/self_check.h"
#include "tests/verify/shaders.h"

static ir_module *compile_body(const char *body)
{
    static const char declarations[] = "uniform sampler2D image; uniform bool on; in vec2 uv; out vec4 c;";
    ir_module *module = read_shader(
        STAGE_FRAGMENT, arena_printf(arena, "%s void main() { c = vec4(0); %s }", declarations, body));
    refresh_module(module);
    return module;
}

static const char *check_move(const char *value, const char *before, const char *after)
{
    ir_module *original = compile_body(arena_printf(arena, "%s c = %s;", before, value));
    return check_quad_operations(compile_body(arena_printf(arena, "%s c = %s;", after, value)), original);
}

static void test_rejects_divergent_quads(void)
{
    CHECK_CONTAINS(check_move("texture(image, uv)", "", "if (uv.x > 0.5)"), "a fetch");
    CHECK_CONTAINS(check_move("dFdx(uv.xyxy)", "if (on)", "if (uv.x > 0.5)"), "a derivative");
    CHECK_CONTAINS(check_move("texture(image, c.xy)", "", "for (float x = 0.0; x < uv.x; x++)"), "a fetch");
}

static void test_allows_uniform_quads(void)
{
    CHECK(!check_move("texture(image, uv)", "", "if (on)"));
    CHECK(!check_move("textureLod(image, uv, 0.0)", "", "if (uv.x > 0.5)"));
    CHECK(!check_move("texture(image, uv)", "if (uv.x > 0.5)", "if (uv.x > 0.5)"));
}

/* Visiting an arm twice at each level would take exponential time. */
static void test_long_branch_chain_terminates(void)
{
    struct text body = {.arena = arena};
    for (int i = 0; i < 64; i++)
        text_printf(&body, "if (textureLod(image, uv, %d.0).x > 0.5) c.x = %d.0; else ", i, i);
    ir_module *module = compile_body(arena_printf(arena, "%s c.y = 1.0;", text_get_string(&body)));
    struct pass_options options = {.target = target_find(nullptr)};
    struct program program = {.arena = arena, .options = &options, .current_pass = &flatten_pass};
    double before = get_module_cost(options.target, module).total;
    flatten_pass.run_stage(&program, module);
    CHECK(!ir_validate(module));
    CHECK(get_module_cost(options.target, module).total <= before);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_rejects_divergent_quads);
    RUN_TEST(test_allows_uniform_quads);
    RUN_TEST(test_long_branch_chain_terminates);
    arena_destroy(arena);
    return check_finish();
}
