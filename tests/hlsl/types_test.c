/* Type inference for HLSL expressions. */
#include "driver/frontend/hlsl/shader.h"
#include "tests/check.h"

static struct arena *arena;

static const struct hlsl_shader *lower_text(const char *text)
{
    struct lower_request request = {.file = {"test.hlsl", text, strlen(text)}, .stage = STAGE_FRAGMENT};
    return hlsl_get_shader(hlsl_lower(arena, &request));
}

static unsigned infer_type(const char *expression)
{
    const struct hlsl_shader *shader = lower_text(arena_printf(
        arena,
        "typedef uint2 Pair; struct Item { int count; float weight; }; Item item; float4 color; Buffer<uint> "
        "ids; bool is_lit() { return true; }\n"
        "void main(float f, int3 i3) { int x; unsigned int u; Pair pair; matrix<int, 2, 2> m; float2 "
        "list[2]; "
        "struct Local { uint y; }; Local local; %s; }",
        expression));
    const struct ast_node *body = array_end(&shader->syntax.functions)[-1]->body;
    return hlsl_infer_type(shader, node_get_child(array_end(&body->children)[-1], 0));
}

static void test_infers_kind_and_shape(void)
{
    static const struct {
        const char *expression;
        unsigned expected;
    } cases[] = {
        {"1.5", 0},
        {"1.5l", TYPE_DOUBLE},
        {"u", TYPE_UINT},
        {"x * f", 0},
        {"i3 * f", TYPE_VECTOR},
        {"i3 < f", TYPE_BOOL | TYPE_VECTOR},
        {"(f, x)", TYPE_INT},
        {"i3 > 0 ? x : 1", TYPE_INT | TYPE_VECTOR},
        {"pair", TYPE_UINT | TYPE_VECTOR},
        {"pair.y", TYPE_UINT},
        {"m", TYPE_INT | TYPE_VECTOR | TYPE_MATRIX},
        {"m[0]", TYPE_INT | TYPE_VECTOR},
        {"m[0][1]", TYPE_INT},
        {"list[0]", TYPE_VECTOR | TYPE_ARRAY},
        {"(unsigned int2)f", TYPE_UINT | TYPE_VECTOR},
        {"max(i3, x)", TYPE_INT | TYPE_VECTOR},
        {"sqrt(x)", 0},
        {"color.x", TYPE_UNKNOWN_SHAPE},
        {"item.weight", TYPE_UNKNOWN_SHAPE},
        {"item.count", TYPE_INT | TYPE_UNKNOWN_SHAPE},
        {"local.y", TYPE_UINT | TYPE_UNKNOWN_SHAPE},
        {"ids.Load(0)", TYPE_UINT | TYPE_UNKNOWN_SHAPE},
        {"is_lit()", TYPE_BOOL | TYPE_UNKNOWN_SHAPE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned actual = infer_type(cases[i].expression);
        CHECK_THAT(actual == cases[i].expected, "%s has type %#x, expected %#x", cases[i].expression, actual,
                   cases[i].expected);
    }
}

static enum lower_status lower_default_value(const char *list)
{
    return lower_text(arena_printf(arena,
                                   "static const float s = 1; static const float2 v = 1; float2 a[] = {%s}; "
                                   "float2 main() : SV_Target { return a[0]; }",
                                   list))
        ->lowered.status;
}

static void test_finds_flat_list_in_default_value(void)
{
    CHECK_INT(lower_default_value("1, -2"), LOWER_PASS_THROUGH);
    CHECK_INT(lower_default_value("s, s"), LOWER_PASS_THROUGH);
    CHECK_INT(lower_default_value("v, float2(1, 2), {3, 4},"), LOWER_OK);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_infers_kind_and_shape);
    RUN_TEST(test_finds_flat_list_in_default_value);
    arena_destroy(arena);
    return check_finish();
}
