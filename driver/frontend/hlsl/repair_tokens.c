/* Rewrites the HLSL that glslang compiles differently from Direct3D's compilers. */
#include "driver/frontend/hlsl/shader.h"

#define DEFINE_SIGN(size) \
    "int" size " shaderhone_sign(float" size " x) { return (int" size ")sign(x); } " \
    "int" size " shaderhone_sign(int" size " x) { return sign(x); } " \
    "int" size " shaderhone_sign(uint" size " x) { return (int" size ")min(x, 1u); } "

/* glslang multiplies by the exponent in lit(), requires an integer exponent in ldexp(), returns floats from
 * sign(), and misfolds the remainder of constant floats. A call to shaderhone_one() prevents folding. */
const char *hlsl_repair_tokens(struct hlsl_shader *shader, struct token *copies, enum hlsl_repair_level level)
{
    static const char *const prelude =
        "float4 shaderhone_lit(float l, float h, float m) { return float4(1, max(l, 0), l < 0 || h < 0 ? 0 : "
        "pow(h, m), 1); } "
        "int shaderhone_one() { return 1; } " DEFINE_SIGN("") DEFINE_SIGN("2") DEFINE_SIGN("3")
            DEFINE_SIGN("4");
    if (level == REPAIR_NOTHING)
        return "";
    /* A global that is `const` but not `static` is a uniform with a default value. */
    array_each (global, &shader->globals) {
        struct token *copy = &copies[global->first - shader->syntax.tokens];
        if (level == REPAIR_ALL && !global->function && token_is(copy, "const") &&
            !token_is(copy + 1, "static"))
            token_set_text(copy, "");
    }
    array_each (token, &shader->lowered.unit.tokens) {
        struct token *copy = &copies[token - shader->syntax.tokens];
        if (hlsl_calls_intrinsic(shader, token, "lit sign"))
            hlsl_prepend_text(shader->arena, copy, "shaderhone_");
        else if (hlsl_calls_intrinsic(shader, token, "ldexp"))
            hlsl_rewrite_call(token, copy, (const char *[]){"(", ") * exp2(1 * (", ")))", nullptr});
        else if (hlsl_calls_intrinsic(shader, token, "fmod"))
            hlsl_rewrite_call(token, copy, (const char *[]){"fmod(shaderhone_one() *", "),", ")", nullptr});
        else if (level == REPAIR_ALL && token_is(token, "%"))
            hlsl_prepend_text(shader->arena, copy, "* shaderhone_one() ");
        else
            hlsl_repair_folding(shader, token, copy);
    }
    const char *sums = hlsl_repair_overloads(shader, copies);
    hlsl_repair_assignments(shader, copies);
    return arena_printf(shader->arena, "%s%s", prelude, sums);
}
