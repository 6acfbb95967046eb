/* Distinguishes valid HLSL that glslang does not support from errors in the source. */
#include "driver/frontend/hlsl/shader.h"

/* Returns whether the fetch at `name` has arguments after its offset: a level clamp, or a tiled resource's
 * status. */
static bool has_argument_after_offset(const struct token *name)
{
    int max_count = token_is_in(name, "Load Sample")                                           ? 3
                    : token_is_in(name, "SampleBias SampleCmp SampleCmpLevelZero SampleLevel") ? 4
                    : token_is(name, "SampleGrad")                                             ? 5
                                                                                               : 0;
    return max_count && token_is(name + 1, "(") && hlsl_count_arguments(name) > max_count;
}

/* Matches `SamplerState name : register(s0) { Filter = ...; }`. */
static bool is_state_block(const struct token *token)
{
    if (!token_is_in(token,
                     "SamplerState SamplerComparisonState BlendState DepthStencilState RasterizerState") ||
        token[1].kind != TOKEN_NAME)
        return false;
    token += 2;
    if (token_is(token, ":") && token_is(token + 1, "register") &&
        token_find_closing(token + 2)->kind != TOKEN_END)
        token = token_find_closing(token + 2) + 1;
    return token_is(token, "{");
}

static bool is_array_cast(const struct token *open)
{
    return token_is(open, "(") && is_numeric_type(open + 1) && token_is(open + 2, "[") &&
           token_find_closing(open + 2)->kind != TOKEN_END && token_is(token_find_closing(open + 2) + 1, ")");
}

/* Describes the construct at `token` if glslang does not support it; otherwise returns null. */
static const char *describe_unsupported_construct(const struct hlsl_shader *shader, const struct token *token)
{
    if (is_array_cast(token))
        return "casts to arrays";
    if (token->kind != TOKEN_NAME)
        return nullptr;
    const char *name = token->symbol->name;
    if (hlsl_has_flat_initializer(shader, token))
        return "flat lists of scalars";
    if (has_argument_after_offset(token))
        return arena_printf(shader->arena, "%s with a clamp or a status", name);
    if (is_state_block(token))
        return "effect state blocks";
    if (is_numeric_type(token) && token_is(token + 1, "const"))
        return "`const` after a type";
    if (token_is_in(token, "technique technique10 technique11 interface namespace") &&
        token[1].kind == TOKEN_NAME && token_is_in(token + 2, "{ <"))
        return name;
    bool is_unsupported =
        hlsl_calls_intrinsic(shader, token, "NonUniformResourceIndex CheckAccessFullyMapped msad4 noise") ||
        token_is_in(token, "ResourceDescriptorHeap SamplerDescriptorHeap RayQuery "
                           "RaytracingAccelerationStructure template sampler_state");
    return is_unsupported ? name : nullptr;
}

static bool is_limitation_message(const struct hlsl_shader *shader, const char *message)
{
    static const char *const phrases[] = {"Missing functionality",   "unimplemented",
                                          "matrix swizzle",          "numeric literal too big",
                                          "'initializer list'",      "ambiguous best function",
                                          "no operation ':' exists", "block instance name redefinition"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strstr(message, phrases[i]))
            return true;
    /* glslang treats the overloads for half and for float as one function. */
    array_each (token, &shader->lowered.unit.tokens)
        if (hlsl_is_narrow_type(token) && !token_is_in(token + 1, "( )"))
            return strstr(message, "function already has a body");
    return false;
}

void hlsl_classify_compile_error(struct hlsl_shader *shader, size_t diagnostic_count)
{
    struct lowered *lowered = &shader->lowered;
    const struct diagnostic *error = lowered_get_first_error(lowered);
    const struct token *location = hlsl_find_escaped_counter(shader, nullptr);
    const char *construct = location ? "the use of a loop counter after its loop" : nullptr;
    if (is_limitation_message(shader, error->message)) {
        location = shader->entry->function;
        construct = "this code";
    }
    array_each (token, &lowered->unit.tokens)
        if (!construct)
            construct = describe_unsupported_construct(shader, location = token);
    if (!construct)
        return;
    lowered->status = LOWER_OK;
    hlsl_mark_unsupported(shader, location, "glslang does not support %s, and stopped at line %u: %s",
                          construct, error->source_location.line, error->message);
    lowered->sources.diagnostics.count = diagnostic_count;
}
