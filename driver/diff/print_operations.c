/* Prints each IR operation in GLSL or HLSL. */
#include "driver/diff/printer.h"

static printed_expr print_call(struct expr_printer *printer, const char *name, const printed_expr *arguments,
                               size_t count)
{
    struct text text = {.arena = printer->arena};
    for (size_t i = 0; i < count; i++) {
        if (!arguments[i].text)
            return unprintable;
        text_printf(&text, "%s%s", i ? ", " : "",
                    add_parentheses(printer->arena, arguments[i], PRECEDENCE_ASSIGN));
    }
    return name ? format_expr(printer, PRECEDENCE_POSTFIX, "%s(%s)", name, text_get_string(&text))
                : unprintable;
}

/* Prints operand `index` with as many components as `value` has. */
static printed_expr print_operand(struct expr_printer *printer, const ir_value *value, unsigned index)
{
    ir_value *operand = ir_get_operand(value, index);
    printed_expr expr = print_value(printer, operand);
    if (printer->hlsl || !ir_has_trait(value, IR_TRAIT_COMPONENTWISE) ||
        operand->type->components == value->type->components)
        return expr;
    const ir_type *type = ir_resize_type(printer->proposer->module, operand->type, value->type->rows);
    return print_call(printer, print_type(printer, type), &expr, 1);
}

/* Returns the mask of the operands that can be printed as scalars. GLSL's overloads take all or none. */
static unsigned get_scalar_operands(const ir_value *value)
{
    static const uint8_t masks[IR_OP_COUNT] = {[IR_MIN] = 0b10,       [IR_MAX] = 0b10,  [IR_MOD] = 0b10,
                                               [IR_CLAMP] = 0b110,    [IR_MIX] = 0b100, [IR_STEP] = 0b1,
                                               [IR_SMOOTHSTEP] = 0b11};
    unsigned allowed = masks[value->op];
    ir_each_component (operand, allowed)
        if (!is_splat(ir_get_operand(value, operand)))
            return 0;
    return allowed;
}

static const char *get_function_name(const struct expr_printer *printer, enum ir_op op)
{
    static const char *const hlsl_names[IR_OP_COUNT] = {
        [IR_MIX] = "lerp", [IR_FRACT] = "frac", [IR_RSQRT] = "rsqrt", [IR_ATAN2] = "atan2",
        [IR_REM] = "fmod", [IR_DDX] = "ddx",    [IR_DDY] = "ddy",     [IR_ROUND_EVEN] = "round"};
    if (op == IR_BITCAST || op == (printer->hlsl ? IR_MOD : IR_REM))
        return nullptr;
    return printer->hlsl && hlsl_names[op] ? hlsl_names[op] : ir_ops[op].name;
}

static printed_expr print_function(struct expr_printer *printer, const char *name, ir_value *value)
{
    printed_expr arguments[3];
    unsigned scalars = get_scalar_operands(value), count = MIN(value->operand_count, COUNT_OF(arguments));
    if (printer->hlsl && value->op == IR_CLAMP && ir_is_constant(ir_get_operand(value, 1), 0) &&
        ir_is_constant(ir_get_operand(value, 2), 1)) {
        name = "saturate";
        count = 1;
    }
    for (unsigned i = 0; i < count; i++)
        arguments[i] = scalars >> i & 1 ? print_compact_value(printer, ir_get_operand(value, i))
                                        : print_operand(printer, value, i);
    return print_call(printer, name, arguments, count);
}

/* Preserves the association exactly, since it determines the rounding and what is computed once per draw. */
static printed_expr print_binary(struct expr_printer *printer, printed_expr left, const char *sign,
                                 printed_expr right)
{
    enum precedence level = get_operator_precedence(
        &(struct token){sign, .length = (uint32_t)strlen(sign), .kind = TOKEN_PUNCTUATION});
    if (!left.text || !right.text)
        return unprintable;
    return format_expr(printer, level, "%s %s %s", add_parentheses(printer->arena, left, level), sign,
                       add_parentheses(printer->arena, right, level + 1));
}

static printed_expr print_infix(struct expr_printer *printer, const char *sign, ir_value *value)
{
    ir_value *left = ir_get_operand(value, 0), *right = ir_get_operand(value, 1);
    if (!ir_has_trait(value, IR_TRAIT_COMPONENTWISE))
        return print_binary(printer, print_value(printer, left), sign, print_value(printer, right));
    if (value->op == IR_MUL && !printer->hlsl && left->type->columns > 1 && right->type->columns > 1)
        return print_function(printer, "matrixCompMult", value);
    /* One operand must have the width of the result. */
    bool both_narrow = is_splat(left) && is_splat(right);
    printed_expr first = both_narrow ? print_operand(printer, value, 0) : print_compact_value(printer, left),
                 second = print_compact_value(printer, right);
    bool swaps = ir_has_trait(value, IR_TRAIT_COMMUTATIVE) && first.precedence > second.precedence &&
                 second.precedence == (value->op == IR_MUL ? PRECEDENCE_PRODUCT : PRECEDENCE_SUM) &&
                 is_splat(left) == is_splat(right);
    return swaps ? print_binary(printer, second, sign, first) : print_binary(printer, first, sign, second);
}

static printed_expr print_prefix(struct expr_printer *printer, const char *sign, ir_value *value)
{
    const char *operand =
        add_parentheses(printer->arena, print_operand(printer, value, 0), PRECEDENCE_POSTFIX);
    return operand ? format_expr(printer, PRECEDENCE_UNARY, "%s%s", sign, operand) : unprintable;
}

static printed_expr print_ternary(struct expr_printer *printer, printed_expr condition, printed_expr if_true,
                                  printed_expr if_false)
{
    struct arena *arena = printer->arena;
    if (!condition.text || !if_true.text || !if_false.text)
        return unprintable;
    return format_expr(
        printer, PRECEDENCE_TERNARY, "%s ? %s : %s", add_parentheses(arena, condition, PRECEDENCE_OR),
        add_parentheses(arena, if_true, PRECEDENCE_OR), add_parentheses(arena, if_false, PRECEDENCE_TERNARY));
}

static printed_expr print_select(struct expr_printer *printer, ir_value *value)
{
    ir_value *condition = ir_get_operand(value, 0);
    printed_expr parts[] = {print_operand(printer, value, 2), print_operand(printer, value, 1),
                            print_compact_value(printer, condition)};
    if (is_splat(condition) || (printer->hlsl && printer->for_host))
        return print_ternary(printer, parts[2], parts[1], parts[0]);
    /* HLSL 2021 has no `?:` for vectors, and older HLSL has no select(). */
    return printer->hlsl ? unprintable : print_call(printer, "mix", parts, COUNT_OF(parts));
}

/* Prints the merge phi of an `if` on uniforms, for the host. */
static printed_expr print_merge_phi(struct expr_printer *printer, ir_value *value)
{
    const ir_value *branch = value->target;
    if (!printer->for_host || branch->op != IR_IF || value->operand_count != 2 ||
        branch->flow->breaks.count != 2)
        return unprintable;
    unsigned taken = branch->flow->breaks.items[0]->block != branch->flow->blocks[0];
    if (branch->flow->breaks.items[taken]->block != branch->flow->blocks[0] ||
        branch->flow->breaks.items[!taken]->block != branch->flow->blocks[1])
        return unprintable;
    return print_ternary(printer, print_value(printer, ir_get_operand(branch, 0)),
                         print_value(printer, ir_get_operand(value, taken)),
                         print_value(printer, ir_get_operand(value, !taken)));
}

static printed_expr print_read(struct expr_printer *printer, const ir_value *address)
{
    const ir_variable *variable = address->op == IR_ADDRESS ? address->variable : nullptr;
    if (!variable || variable->added ||
        (variable->storage == SpvStorageClassInput && (printer->hlsl || printer->for_host)))
        return unprintable;
    struct text text = {.arena = printer->arena};
    text_add(&text, variable->name ? variable->name : "");
    const ir_type *type = variable->type;
    for (uint32_t i = 0; i < address->operand_count; i++) {
        double index = 0;
        ir_get_splat(ir_get_operand(address, i), &index);
        const char *part = type->kind == IR_STRUCT ? type->members[(unsigned)index].name
                                                   : print_value(printer, ir_get_operand(address, i)).text;
        if (!part)
            return unprintable;
        text_printf(&text, type->kind != IR_STRUCT ? "[%s]" : text.size ? ".%s" : "%s", part);
        type = ir_get_part_type(printer->proposer->module, type, (unsigned)index);
    }
    const char *path = text_get_string(&text), *name = arena_copy(printer->arena, path, strcspn(path, ".["));
    const struct edit_site *site = printer->site;
    const struct symbol *symbol = trace_find_symbol(printer->proposer->trace, name);
    /* Do not introduce a global that this function has not read up to the edit. */
    bool is_used = false;
    for (const struct token *token = site->statement ? site->statement->end : site->root->end;
         !is_used && token-- > site->instance->function->first;)
        is_used = token->symbol == symbol;
    bool is_printable = symbol && (printer->for_host || (is_used && !is_local_name(site, name)));
    return is_printable ? (printed_expr){path, PRECEDENCE_POSTFIX} : unprintable;
}

static const char *get_glsl_fetch_name(const struct expr_printer *printer, const struct ir_texture *texture)
{
    ir_value *const *parts = texture->parts;
    const char *offset = parts[IR_CONST_OFFSET] || parts[IR_OFFSET] ? "Offset" : "";
    if (texture->kind != IR_SAMPLE)
        return arena_printf(printer->arena, "%s%s",
                            texture->kind == IR_GATHER ? "textureGather" : "texelFetch", offset);
    SpvDim dimension = (SpvDim)ir_get_image_type(parts[IR_IMAGE]->type)->words[IR_IMAGE_DIM];
    const char *shape = dialect_has_version(&printer->proposer->lowered->dialect, 130, 300, 0) ? ""
                        : dimension == SpvDimCube                                              ? "Cube"
                        : dimension == SpvDim3D                                                ? "3D"
                                                                                               : "2D";
    return arena_printf(printer->arena, "texture%s%s%s", shape, parts[IR_LOD] ? "Lod" : "", offset);
}

static printed_expr print_hlsl_fetch(struct expr_printer *printer, const struct ir_texture *texture,
                                     printed_expr *arguments, size_t count)
{
    static const char *const gathers[] = {"GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"};
    const ir_value *pair = texture->parts[IR_IMAGE];
    double component = 0;
    if (pair->op != IR_OPAQUE_PURE || pair->opaque->opcode != SpvOpSampledImage ||
        (texture->kind == IR_GATHER && !ir_get_splat(texture->parts[IR_COMPONENT], &component)))
        return unprintable;
    const char *image = print_value(printer, ir_get_operand(pair, 0)).text;
    const char *method = texture->kind == IR_GATHER ? gathers[(unsigned)component % COUNT_OF(gathers)]
                         : texture->parts[IR_LOD]   ? "SampleLevel"
                                                    : "Sample";
    arguments[0] = print_value(printer, ir_get_operand(pair, 1));
    return image ? print_call(printer, arena_printf(printer->arena, "%s.%s", image, method), arguments, count)
                 : unprintable;
}

static printed_expr print_texture_size(struct expr_printer *printer, const struct ir_texture *texture)
{
    ir_value *level = texture->parts[IR_LOD];
    printed_expr arguments[] = {print_value(printer, texture->parts[IR_IMAGE]),
                                level ? print_value(printer, level) : unprintable};
    return printer->hlsl || printer->for_host ? unprintable
                                              : print_call(printer, "textureSize", arguments, level ? 2 : 1);
}

/* Supports only the kinds of fetch that passes create. Fetches in the source are copied as text. */
static printed_expr print_fetch(struct expr_printer *printer, ir_value *value)
{
    static const enum ir_texture_part_kind order[] = {IR_COORDINATE, IR_LOD, IR_CONST_OFFSET, IR_OFFSET,
                                                      IR_COMPONENT};
    struct ir_texture texture = ir_unpack_texture(value);
    if (texture.kind == IR_TEXTURE_SIZE)
        return print_texture_size(printer, &texture);
    printed_expr arguments[COUNT_OF(order) + 1];
    size_t count = 1, supported_count = 1;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        ir_value *part = texture.parts[order[i]];
        supported_count += part != nullptr;
        if (part && !(order[i] == IR_COMPONENT && (printer->hlsl || ir_is_constant(part, 0))))
            arguments[count++] = print_value(printer, part);
    }
    if (printer->for_host || texture.projective ||
        (texture.kind != IR_SAMPLE && texture.kind != IR_FETCH && texture.kind != IR_GATHER) ||
        supported_count != value->operand_count)
        return unprintable;
    if (printer->hlsl)
        return print_hlsl_fetch(printer, &texture, arguments, count);
    arguments[0] = print_value(printer, texture.parts[IR_IMAGE]);
    return print_call(printer, get_glsl_fetch_name(printer, &texture), arguments, count);
}

printed_expr print_operation(struct expr_printer *printer, ir_value *value)
{
    static const char *const comparisons[] = {[IR_LT] = "lessThan",    [IR_LE] = "lessThanEqual",
                                              [IR_GT] = "greaterThan", [IR_GE] = "greaterThanEqual",
                                              [IR_EQ] = "equal",       [IR_NE] = "notEqual"};
    enum ir_op op = value->op;
    bool is_bool = value->type->kind == IR_BOOL,
         is_glsl_vector = value->type->components > 1 && !printer->hlsl;
    switch (op) {
    case IR_READ: return print_read(printer, ir_get_operand(value, 0));
    case IR_TEXTURE: return print_fetch(printer, value);
    case IR_OPAQUE_PURE:
        /* GLSL takes the sampler where SPIR-V takes its image. */
        return value->opaque->opcode == SpvOpImage && !printer->hlsl
                   ? print_value(printer, ir_get_operand(value, 0))
                   : unprintable;
    case IR_MERGE_PHI: return print_merge_phi(printer, value);
    case IR_SELECT: return print_select(printer, value);
    case IR_CONVERT: return print_function(printer, print_type(printer, value->type), value);
    case IR_NEG: return print_prefix(printer, "-", value);
    case IR_NOT:
        return is_bool && is_glsl_vector ? print_function(printer, "not", value)
                                         : print_prefix(printer, is_bool ? "!" : "~", value);
    case IR_AND:
    case IR_OR:
        /* Neither GLSL nor HLSL 2021 has `&&` for vectors. */
        if (is_bool && value->type->components > 1 && !printer->for_host)
            return unprintable;
        return print_infix(printer, value->op == IR_AND ? (is_bool ? "&&" : "&") : (is_bool ? "||" : "|"),
                           value);
    case IR_FMA: {
        printed_expr addend = print_compact_value(printer, ir_get_operand(value, 2));
        printed_expr product = print_binary(printer, print_operand(printer, value, 0), "*",
                                            print_compact_value(printer, ir_get_operand(value, 1)));
        return print_binary(printer, product, "+", addend);
    }
    case IR_MAT_VEC:
    case IR_VEC_MAT:
    case IR_MAT_MAT:
        if (printer->hlsl)
            return print_call(printer, "mul",
                              (printed_expr[]){print_value(printer, ir_get_operand(value, 1)),
                                               print_value(printer, ir_get_operand(value, 0))},
                              2);
        break;
    default: break;
    }
    if (!ir_op_has_trait(op, IR_TRAIT_COMPUTES))
        return unprintable;
    if (ir_op_has_trait(op, IR_TRAIT_RELATIONAL) && is_glsl_vector)
        return print_function(printer, comparisons[op], value);
    if ((op == IR_MOD || op == IR_REM) && value->type->kind != IR_FLOAT)
        return print_infix(printer, "%", value);
    const char *spelling = ir_ops[op].name;
    return strchr("+-*/<>=!^", *spelling) ? print_infix(printer, spelling, value)
                                          : print_function(printer, get_function_name(printer, op), value);
}
