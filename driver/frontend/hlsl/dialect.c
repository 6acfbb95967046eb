/* HLSL source does not state its shader model, so the passes assume the lowest that its identifiers allow. */
#include "driver/frontend/hlsl/shader.h"

#include <strings.h>

static bool is_dx9_fetch(const struct token *token)
{
    return (token_starts_with(token, "tex1D") || token_starts_with(token, "tex2D") ||
            token_starts_with(token, "tex3D") || token_starts_with(token, "texCUBE")) &&
           token_is(token + 1, "(");
}

/* Returns whether `token`, in a function, needs more than Shader Model 2 and the 4_0_level_9 profiles offer.
 */
static bool exceeds_model_2(enum stage stage, const struct token *token)
{
    bool is_fragment = stage == STAGE_FRAGMENT;
    /* The vertex shaders of these profiles can branch and loop on uniforms. */
    if (token_is(token, "["))
        return is_fragment && token_is_in(token + 1, "branch loop") && token_is(token + 2, "]");
    if (token_is(token, ".") && token[1].kind == TOKEN_NAME && token_is(token + 2, "("))
        return token_is_in(token + 1, "Load GetDimensions SampleLevel") ||
               token_starts_with(token + 1, "Gather") ||
               (!is_fragment && token_starts_with(token + 1, "Sample"));
    return token->kind == TOKEN_NAME && token_is(token + 1, "(") &&
           token_is_in(token, "tex1Dlod tex2Dlod tex3Dlod texCUBElod asfloat asint asuint");
}

static bool entry_exceeds_model_2(const struct hlsl_shader *shader)
{
    bool *reached = arena_new(shader->arena, bool, shader->symbol_count);
    hlsl_mark_reached(shader, shader->entry, reached);
    array_each (global, &shader->globals)
        for (const struct token *token = global->first; global->body && token < global->end; token++)
            if (reached[global->function->symbol->index] && exceeds_model_2(shader->lowered.stage, token))
                return true;
    return false;
}

/* Every identifier counts, because the kept functions and the entry point's parameters can hide a global. */
static bool uses_name(const void *data, const char *name)
{
    const struct hlsl_shader *shader = data;
    return map_get(&shader->lowered.unit.symbols, name, strlen(name));
}

const char *hlsl_make_unused_name(const struct hlsl_shader *shader, const char *name)
{
    const char *unused = name;
    for (unsigned suffix = 1; uses_name(shader, unused); suffix++)
        unused = arena_printf(shader->arena, "%s_%u", name, suffix);
    return unused;
}

void hlsl_infer_dialect(struct hlsl_shader *shader)
{
    struct lowered *lowered = &shader->lowered;
    bool has_dx9_fetches = false, is_model_4 = lowered->stage == STAGE_COMPUTE, is_model_5 = false;
    bool has_model_4_resources = is_model_4;
    array_each (token, &lowered->unit.tokens) {
        if (token->kind != TOKEN_NAME)
            continue;
        has_dx9_fetches |= is_dx9_fetch(token);
        is_model_4 |=
            !strncasecmp(token->text, "SV_", 3) ||
            token_is_in(token, "Texture2D Texture3D TextureCube Buffer") ||
            (token_starts_with(token, "Wave") && hlsl_calls_intrinsic(shader, token, token->symbol->name));
        /* cs_4_0 has RWStructuredBuffer too. */
        is_model_5 |= token_is_in(token, "RWTexture2D RWTexture3D RWBuffer GatherRed GatherGreen GatherBlue "
                                         "GatherAlpha GatherCmp") ||
                      (lowered->stage != STAGE_COMPUTE && token_is(token, "RWStructuredBuffer"));
        has_model_4_resources |=
            token_is_in(token, "Buffer StructuredBuffer ConstantBuffer Texture2DArray Texture2DMS");
    }
    shader->compiler.dx9 = has_dx9_fetches || (!is_model_4 && !is_model_5);
    lowered->dialect = (struct dialect){
        .api = API_DIRECT3D,
        .version = shader->compiler.dx9 ? 30 : 40 + 10 * is_model_5,
        .flow_hints = true,
        .may_be_model_2 = !is_model_5 && !has_model_4_resources && !entry_exceeds_model_2(shader),
    };
    struct source_info source = {.uses_name = uses_name, .data = shader};
    lowered->dialect.source = arena_copy(shader->arena, &source, sizeof source);
}
