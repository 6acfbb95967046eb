/* SPIR-V as input and output. */
#include "driver/backend/translate/translate.h"
#include "driver/frontend/glsl/glsl.h"
#include "driver/frontend/spirv/spirv_input.h"
#include "passes/support/text.h"
#include "passes/verify/interpret.h"
#include "tests/check.h"

static const char *const source =
    "#version 450\n"
    "layout(constant_id = 7) const int taps = 3;\n"
    "layout(set = 1, binding = 2) uniform Values { mat3 turn; float weights[4]; };\n"
    "layout(set = 1, binding = 3) uniform sampler2D image;\n"
    "layout(location = 2) in mediump vec2 uv; layout(location = 1) out vec4 color;\n"
    "void main() { vec3 a = vec3(uv, 1), b = a.zyx;\n"
    "  for (int i = 0; i < taps; i++) { vec3 t = a; a = (turn + 0.5) * b * weights[i]; b = t; if (a.x > 9.0) "
    "break; }\n"
    "  switch (int(uv.x * 3.0)) { case 0: a.x = 1.0; case 1: a = uv.y > 0.5 ? a : b; }\n"
    "  color = vec4(a, 1) * texture(image, uv); }\n";

static struct arena *arena;
static const struct lowered *compiled;

static struct lowered *lower_bytes(const void *bytes, size_t size, const char *entry)
{
    return spirv_lower(arena, &(struct lower_request){.file = {"a.spv", bytes, size}, .entry_point = entry});
}

static const char *get_error(const struct lowered *lowered)
{
    return lowered->status == LOWER_FAILED ? lowered->sources.diagnostics.items[0].message : nullptr;
}

static ir_module *read_module(const struct lowered *lowered)
{
    return ir_read(arena, lowered->words, lowered->word_count,
                   &(struct ir_read_options){.dialect = lowered->dialect});
}

static double evaluate_red(ir_module *module, uint64_t seed)
{
    struct shader_inputs inputs = {.seed = seed, .overrides.arena = arena};
    struct run_result outcome =
        interpreter_run(interpreter_create(module), &(struct invocation){.inputs = &inputs});
    const struct observation *color = find_observation(&outcome, "color");
    return color ? color->components[0].f : NAN;
}

static void test_round_trip_is_valid_and_equal(void)
{
    struct lowered *input = lower_bytes(compiled->words, compiled->word_count * 4, nullptr);
    REQUIRE(input->status == LOWER_OK && input->stage == STAGE_FRAGMENT);
    struct translation_request request = {.from = LANGUAGE_SPIRV, .to = LANGUAGE_SPIRV, .lowered = input};
    ir_module *before = request.modules[STAGE_FRAGMENT] = read_module(input);
    struct translation_result written = translate_shader(&request);
    struct lowered *output = lower_bytes(written.bytes, written.size, "main");
    REQUIRE(output->status == LOWER_OK);
    CHECK_INT(written.notes.count, 0);

    ir_module *after = read_module(output);
    for (uint64_t seed = 1; seed <= 8; seed++)
        CHECK_NEAR(evaluate_red(after, seed), evaluate_red(before, seed), 0);
    REQUIRE(after->specs.count == 1);
    CHECK_INT(
        ir_get_decoration(&after->specs.items[0]->opaque->decorations, IR_NO_MEMBER, SpvDecorationSpecId), 7);
    int64_t bindings = 0, locations = 0;
    array_each (variable, &after->variables) {
        bindings += MAX(ir_get_decoration(&(*variable)->decorations, IR_NO_MEMBER, SpvDecorationBinding), 0);
        locations +=
            MAX(ir_get_decoration(&(*variable)->decorations, IR_NO_MEMBER, SpvDecorationLocation), 0);
    }
    CHECK_INT(bindings, 2 + 3);
    CHECK_INT(locations, 2 + 1);
}

static void test_every_truncation_is_an_error(void)
{
    for (size_t size = 0; size < compiled->word_count * 4; size += size < 64 ? 1 : 28)
        CHECK_THAT(get_error(lower_bytes(compiled->words, size, nullptr)), "%zu bytes were accepted", size);
    CHECK_CONTAINS(get_error(lower_bytes(compiled->words, compiled->word_count * 4 - 4, nullptr)),
                   "truncated");
    CHECK_CONTAINS(get_error(lower_bytes(source, strlen(source), nullptr)), "not a SPIR-V module");
}

static void test_invalid_module_is_an_error(void)
{
    enum { ID_BOUND = 3 };
    uint32_t *words = arena_copy(arena, compiled->words, compiled->word_count * 4);
    words[ID_BOUND] = 5;
    CHECK_CONTAINS(get_error(lower_bytes(words, compiled->word_count * 4, nullptr)), "invalid SPIR-V");
    CHECK_CONTAINS(get_error(lower_bytes(compiled->words, compiled->word_count * 4, "other")),
                   "no entry point called other");
}

static const char *get_nesting_error(int depth)
{
    struct text text = {.arena = arena};
    text_add(&text, "#version 310 es\nlayout(location = 0) in float x;\nvoid main() {");
    for (int i = 0; i < 300; i++)
        text_add(&text, i < depth ? "if (x > 0.0) " : "if (x > 1.0) gl_PointSize = x; ");
    text_add(&text, "gl_PointSize = x; }");
    struct lowered *module = glsl_lower(
        arena, &(struct lower_request){.file = {"a.vert", text.bytes, text.size}, .stage = STAGE_VERTEX});
    return get_error(lower_bytes(module->words, module->word_count * 4, nullptr));
}

static void test_deep_nesting_is_rejected_before_validation(void)
{
    CHECK(!get_nesting_error(20));
    CHECK_CONTAINS(get_nesting_error(300), "over the limit of 256 nested");
}

static void test_reads_either_byte_order(void)
{
    uint32_t *words = arena_new(arena, uint32_t, compiled->word_count);
    for (size_t i = 0; i < compiled->word_count; i++)
        words[i] = __builtin_bswap32(compiled->words[i]);
    struct lowered *lowered = lower_bytes(words, compiled->word_count * 4, nullptr);
    REQUIRE(lowered->status == LOWER_OK);
    CHECK(!memcmp(lowered->words, compiled->words, compiled->word_count * 4));
}

int main(void)
{
    arena = arena_create();
    compiled = glsl_lower(
        arena, &(struct lower_request){.file = {"a.frag", source, strlen(source)}, .stage = STAGE_FRAGMENT});
    RUN_TEST(test_round_trip_is_valid_and_equal);
    RUN_TEST(test_every_truncation_is_an_error);
    RUN_TEST(test_invalid_module_is_an_error);
    RUN_TEST(test_deep_nesting_is_rejected_before_validation);
    RUN_TEST(test_reads_either_byte_order);
    arena_destroy(arena);
    return check_finish();
}
