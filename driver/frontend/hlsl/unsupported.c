/* Finds the HLSL that glslang miscompiles and that no repair covers. Such a shader passes through. */
#include "driver/frontend/hlsl/shader.h"
#include "driver/frontend/source/instructions.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <strings.h>

void hlsl_mark_unsupported(struct hlsl_shader *shader, const struct token *token, const char *format, ...)
{
    struct lowered *lowered = &shader->lowered;
    if (!token || lowered->status != LOWER_OK)
        return;
    struct text cause = {.arena = shader->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    lowered->status = LOWER_PASS_THROUGH;
    lowered->cause = text_get_string(&cause);
    lowered->cause_location = get_token_location(&lowered->sources, token);
}

/* `extended` selects the instruction if `opcode` is OpExtInst. */
static long count_instructions(const struct lowered *lowered, SpvOp opcode, uint32_t extended)
{
    long count = 0;
    each_instruction (at, lowered->words, lowered->word_count)
        count += spirv_get_opcode(at) == opcode && (opcode != SpvOpExtInst || at[4] == extended);
    return count;
}

static bool has_constant_matrix(const token_array *tokens)
{
    array_each (token, tokens)
        if (token - tokens->items >= 2 && hlsl_is_matrix_type(token) &&
            (token_is(token + 1, "(") || token_is_in(token - 1, "const typedef") ||
             token_is(token - 2, "const")))
            return true;
    return false;
}

/* Recompiles the source with no constant matrices, since folding would hide their products, and with each `*`
 * as `+` if `replace_multiply`. Returns the number of matrix products, or -1 if it does not compile. */
static long count_matrix_products(const struct hlsl_shader *shader, bool replace_multiply)
{
    struct lowered probe = shader->lowered;
    struct token *copies = hlsl_adapt_tokens(shader, &probe.unit.tokens);
    array_each (global, &shader->globals) {
        bool is_code = global->function || token_is_in(global->first, "static const");
        for (const struct token *token = global->first; is_code && token < global->end; token++) {
            struct token *copy = &copies[token - shader->syntax.tokens];
            if (token_is(token, "["))
                token = token_find_closing(token);
            else if (replace_multiply && token_is_in(token, "* *="))
                token_set_text(copy, token->length == 1 ? "+" : "+=");
            else if (token_is(token, "const") &&
                     (hlsl_is_matrix_type(token + 1) ||
                      (token + 2 < global->end && hlsl_is_matrix_type(token + 2))))
                token_set_text(copy, " ");
            else if (hlsl_is_matrix_type(token) && token_is(token + 1, "("))
                token_set_text(copy, arena_printf(shader->arena, "shaderhone_one * %s", token->symbol->name));
        }
    }
    const char *prelude = arena_printf(shader->arena, "static float shaderhone_one = 1; %s\n",
                                       hlsl_repair_overloads(shader, copies));
    hlsl_repair_initializers(shader, &probe.unit.tokens, copies);
    probe.sources.diagnostics = (typeof(probe.sources.diagnostics)){};
    if (!lowered_compile_tokens(&probe, &shader->compiler, prelude, copies))
        return -1;
    return count_instructions(&probe, SpvOpMatrixTimesMatrix, 0);
}

/* glslang compiles `*` between matrices as mul(). The source has one if replacing `*` removes a product. */
static bool has_componentwise_matrix_product(const struct hlsl_shader *shader)
{
    long count = has_constant_matrix(&shader->lowered.unit.tokens)
                     ? count_matrix_products(shader, false)
                     : count_instructions(&shader->lowered, SpvOpMatrixTimesMatrix, 0);
    return count < 0 || (count > 0 && count_matrix_products(shader, true) < count);
}

/* HLSL compares and selects matrices element by element. glslang compares them as a whole, column by column,
 * and cannot compute with a matrix of bools. */
static bool has_matrix_comparison(const struct lowered *lowered)
{
    enum spirv_shape { OTHER, BOOLS, MATRIX, COLUMN };
    enum spirv_shape *shape = arena_new(lowered->sources.arena, enum spirv_shape, lowered->words[3]);
    each_instruction (at, lowered->words, lowered->word_count) {
        SpvOp opcode = spirv_get_opcode(at);
        if (opcode == SpvOpTypeBool || (opcode == SpvOpTypeVector && shape[at[2]] == BOOLS))
            shape[at[1]] = BOOLS;
        else if (opcode == SpvOpTypeMatrix)
            shape[at[1]] = MATRIX;
        else if (opcode == SpvOpCompositeExtract && spirv_get_size(at) == 5 && shape[at[3]] == MATRIX)
            shape[at[2]] = COLUMN;
        else if ((hlsl_computes_value(opcode) || opcode == SpvOpFunctionCall ||
                  opcode == SpvOpConstantComposite || opcode == SpvOpFunctionParameter) &&
                 shape[at[1]] == MATRIX)
            shape[at[2]] = MATRIX;
        bool is_equality = opcode >= SpvOpIEqual && opcode <= SpvOpFUnordNotEqual;
        if ((opcode == SpvOpTypeMatrix && shape[at[2]] == BOOLS) ||
            (is_equality && shape[at[3]] == COLUMN && shape[at[4]] == COLUMN))
            return true;
    }
    return false;
}

bool hlsl_has_flat_initializer(const struct hlsl_shader *shader, const struct token *type)
{
    if (type[1].kind != TOKEN_NAME || !token_is(type + 2, "["))
        return false;
    unsigned depth = (hlsl_parse_type(shader, type) & TYPE_VECTOR) != 0;
    const struct token *token = type + 2;
    for (; token_is(token, "[") && token_find_closing(token)->kind != TOKEN_END;
         token = token_find_closing(token) + 1)
        depth++;
    if (depth < 2 || !token_is(token, "=") || !token_is(token + 1, "{"))
        return false;
    token++;
    const struct ast_node *list = syntax_find_node(&shader->syntax, token, NODE_CAST);
    for (size_t i = 0; list && i < list->children.count; i++)
        if (!(hlsl_infer_type(shader, list->children.items[i]) & TYPE_VECTOR))
            return true;
    /* A uniform's default value has no syntax tree, so only the last token of each item is examined. */
    for (const struct token *close = token_find_closing(token); !list && token < close;) {
        token = hlsl_find_comma(token + 1, close);
        struct ast_node last = {token[-1].symbol ? NODE_NAME : NODE_LITERAL, .token = token - 1};
        last.variable = syntax_find_variable(&shader->syntax, last.token->symbol, last.token);
        if (last.token->kind != TOKEN_PUNCTUATION && !(hlsl_infer_type(shader, &last) & TYPE_VECTOR))
            return true;
    }
    return false;
}

/* SPIR-V does not keep the count of [unroll(N)], so all loops of the file must have the same one. */
static void check_unroll_count(struct hlsl_shader *shader, const struct token *token)
{
    struct text count = {.arena = shader->arena};
    if (token_is(token + 1, "("))
        hlsl_print_tokens(&count, token + 1, token_find_closing(token + 1) + 1);
    if (shader->unroll_count && strcmp(shader->unroll_count, text_get_string(&count)) != 0)
        hlsl_mark_unsupported(shader, token,
                              "the counts of [unroll] differ between loops, and glslang drops them");
    shader->unroll_count = text_get_string(&count);
}

static void check_identifier(struct hlsl_shader *shader, const struct token *token,
                             const struct token *previous, const bool *reached)
{
    if (token_is(previous, "[") && token_is(token, "unroll"))
        check_unroll_count(shader, token);
    if (token_is(previous, "[") && token_is_in(token, "fastopt allow_uav_condition forcecase call") &&
        token_is_in(token + 2, "for while do switch ["))
        hlsl_mark_unsupported(shader, token, "glslang drops the attribute [%s]", token->symbol->name);
    if (token_is(previous, ".") && token_is_in(token, "Append Consume IncrementCounter DecrementCounter"))
        hlsl_mark_unsupported(shader, token, "glslang moves a buffer's counter into a separate buffer");
    if (token_is_in(token, "CalculateLevelOfDetailUnclamped EvaluateAttributeSnapped GetSamplePosition "
                           "SubpassLoad frexp"))
        hlsl_mark_unsupported(shader, token, "%s() cannot be regenerated from SPIR-V", token->symbol->name);
    if (token_is_in(previous, "ByteAddressBuffer RWByteAddressBuffer " ORDERED_VIEW "ByteAddressBuffer") &&
        reached[token->symbol->index])
        hlsl_mark_unsupported(shader, token,
                              "glslang splits each access to a byte address buffer into words");
}

static bool is_distance_semantic(const struct token *token)
{
    return token->symbol && (!strncasecmp(token->text, "SV_ClipDistance", 15) ||
                             !strncasecmp(token->text, "SV_CullDistance", 15));
}

/* Checks the constructs that matter only if the output is HLSL. */
static void check_round_trip(struct hlsl_shader *shader, const bool *reached)
{
    const struct lowered *lowered = &shader->lowered;
    const struct token *entry = shader->entry->function, *distance = nullptr;
    if (count_instructions(lowered, SpvOpArrayLength, 0))
        hlsl_mark_unsupported(shader, entry,
                              "glslang's GetDimensions() changes the stride of a structured buffer");
    if (shader->compiler_macro)
        hlsl_mark_unsupported(shader, entry, "it tests %s, which differs between compilers",
                              shader->compiler_macro);
    hlsl_mark_unsupported(
        shader, hlsl_find_skipped_effect(shader, reached),
        "HLSL 2021 may skip this operand and its side effects, and older HLSL does not; write an `if`");
    hlsl_mark_unsupported(shader, hlsl_find_escaped_counter(shader, reached),
                          "before HLSL 2021 this names the counter of an earlier loop; rename that counter");
    bool has_dot_or_mad =
        count_instructions(lowered, SpvOpDot, 0) || count_instructions(lowered, SpvOpExtInst, GLSLstd450Fma);
    array_each (global, &shader->globals) {
        bool is_reached = !global->function || reached[global->function->symbol->index];
        for (const struct token *token = global->first; is_reached && token < global->end; token++) {
            if (token->kind == TOKEN_NAME)
                check_identifier(shader, token, token - (token > global->first), reached);
            if (has_dot_or_mad && token_is(token, "precise"))
                hlsl_mark_unsupported(shader, token,
                                      "glslang does not propagate 'precise' into dot() and mad()");
            if (!is_distance_semantic(token))
                continue;
            if (distance && strcasecmp(token->symbol->name, distance->symbol->name) != 0)
                hlsl_mark_unsupported(shader, token,
                                      "glslang merges several clip or cull distances into one array");
            distance = token;
        }
    }
}

/* Returns, by symbol, the names in the entry point, in methods and initializers, and in their callees. */
static bool *find_reached_symbols(const struct hlsl_shader *shader)
{
    bool *reached = arena_new(shader->arena, bool, shader->symbol_count);
    hlsl_mark_reached(shader, shader->entry, reached);
    array_each (global, &shader->globals)
        for (const struct token *token = global->first; !global->function && token < global->end; token++) {
            size_t index = (size_t)(token - shader->syntax.tokens);
            if (shader->syntax.token_functions[index] || shader->syntax.innermost[index])
                hlsl_mark_reached(shader, &(struct hlsl_global){.first = token, .end = token + 1}, reached);
        }
    return reached;
}

/* Returns the first reachable code that has no syntax tree, which the repairs and checks need; or null. */
static const struct token *find_unparsed_code(const struct hlsl_shader *shader, const bool *reached)
{
    array_each (function, &shader->syntax.functions)
        if (!shader->syntax.unparsed_initializer && !(*function)->body &&
            reached[(*function)->name->symbol->index])
            return (*function)->name;
    return shader->syntax.unparsed_initializer;
}

void hlsl_check_supported(struct hlsl_shader *shader)
{
    const struct lowered *lowered = &shader->lowered;
    const struct token *entry = shader->entry->function;
    if (lowered->stage != STAGE_VERTEX && lowered->stage != STAGE_FRAGMENT && lowered->stage != STAGE_COMPUTE)
        hlsl_mark_unsupported(shader, entry, "only vertex, pixel and compute shaders are rewritten in HLSL");
    if (has_componentwise_matrix_product(shader))
        hlsl_mark_unsupported(shader, entry, "glslang reads `*` between matrices as mul()");
    if (has_matrix_comparison(lowered))
        hlsl_mark_unsupported(shader, entry, "glslang does not compare matrices element by element");
    hlsl_mark_unsupported(shader, hlsl_find_repeated_effect(shader),
                          "glslang would repeat this operand's side effects; assign it to a variable");
    hlsl_mark_unsupported(shader, hlsl_find_dropped_code(shader),
                          "glslang drops this expression, since it cannot match the operands' shapes");
    hlsl_mark_unsupported(shader, shader->unrepaired_assignment,
                          "glslang may convert the right side of this assignment too early");
    array_each (token, &lowered->unit.tokens) {
        const struct ast_node *product =
            token_is(token, "mul") ? hlsl_get_intrinsic_call(shader, token) : nullptr;
        if (token->kind == TOKEN_NAME && hlsl_has_flat_initializer(shader, token))
            hlsl_mark_unsupported(shader, token, "glslang makes each scalar of this list a separate element");
        if (product && hlsl_infer_promoted_type(shader, product, 0) & TYPE_UINT)
            hlsl_mark_unsupported(shader, token, "glslang's mul() treats unsigned integers as signed");
    }
    if (shader->request.keep_layouts)
        hlsl_mark_unsupported(shader, hlsl_find_ordered_view(lowered),
                              "rasterizer-ordered views are not translated");
    const bool *reached = find_reached_symbols(shader);
    hlsl_mark_unsupported(shader, find_unparsed_code(shader, reached),
                          "this code has rare syntax, so it cannot be checked for glslang's errors");
    if (!shader->request.keep_layouts)
        check_round_trip(shader, reached);
}
