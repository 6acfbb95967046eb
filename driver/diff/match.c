/* Matches expressions with SPIR-V instructions. The line of an instruction names a token of its expression,
 * though not always its operator. Within a full expression, arithmetic instructions are in evaluation order,
 * so the tree and the instructions are walked in parallel. Loads, swizzles and conversions are skipped. */
#include "driver/diff/trace.h"

enum op_family {
    FAMILY_NONE,
    FAMILY_ADD,
    FAMILY_SUBTRACT,
    FAMILY_MULTIPLY,
    FAMILY_DIVIDE,
    FAMILY_REMAINDER,
    FAMILY_NEGATE,
    FAMILY_COMPARE,
    FAMILY_LOGIC,
    FAMILY_BUILT_IN,
    FAMILY_FETCH,
    FAMILY_CALL,
};

static enum op_family get_op_family(SpvOp opcode)
{
    static const struct {
        SpvOp first, last;
        enum op_family family;
    } ranges[] = {
        {SpvOpSNegate, SpvOpFNegate, FAMILY_NEGATE},
        {SpvOpIAdd, SpvOpFAdd, FAMILY_ADD},
        {SpvOpISub, SpvOpFSub, FAMILY_SUBTRACT},
        {SpvOpIMul, SpvOpFMul, FAMILY_MULTIPLY},
        {SpvOpUDiv, SpvOpFDiv, FAMILY_DIVIDE},
        {SpvOpUMod, SpvOpFMod, FAMILY_REMAINDER},
        {SpvOpVectorTimesScalar, SpvOpMatrixTimesMatrix, FAMILY_MULTIPLY},
        {SpvOpOuterProduct, SpvOpDot, FAMILY_BUILT_IN},
        {SpvOpExtInst, SpvOpExtInst, FAMILY_BUILT_IN},
        {SpvOpTranspose, SpvOpTranspose, FAMILY_BUILT_IN},
        {SpvOpDPdx, SpvOpFwidthCoarse, FAMILY_BUILT_IN},
        {SpvOpLogicalOr, SpvOpLogicalAnd, FAMILY_LOGIC},
        {SpvOpPhi, SpvOpPhi, FAMILY_LOGIC},
        {SpvOpUGreaterThan, SpvOpSLessThanEqual, FAMILY_COMPARE},
        {SpvOpFOrdLessThan, SpvOpFUnordGreaterThanEqual, FAMILY_COMPARE},
        {SpvOpImageSampleImplicitLod, SpvOpImageDrefGather, FAMILY_FETCH},
        {SpvOpFunctionCall, SpvOpFunctionCall, FAMILY_CALL},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (opcode >= ranges[i].first && opcode <= ranges[i].last)
            return ranges[i].family;
    return FAMILY_NONE;
}

static enum op_family get_call_family(const struct token *name)
{
    if (token_is_in(name, "mod fmod"))
        return FAMILY_REMAINDER;
    if (token_is_in(name, "mul matrixCompMult"))
        return FAMILY_MULTIPLY;
    if (token_is(name, "rcp"))
        return FAMILY_DIVIDE;
    if (token_is_in(name, "lessThan lessThanEqual greaterThan greaterThanEqual"))
        return FAMILY_COMPARE;
    if (token_is_in(name, "saturate lerp frac rsqrt atan2 ddx ddy mad"))
        return FAMILY_BUILT_IN;
    for (int op = 0; op < IR_OP_COUNT; op++)
        if (ir_op_has_trait(op, IR_TRAIT_FUNCTION) && token_is(name, ir_ops[op].name))
            return FAMILY_BUILT_IN;
    bool is_fetch = token_starts_with(name, "tex") || token_starts_with(name, "shadow") ||
                    token_starts_with(name, "Sample") || token_starts_with(name, "Gather") ||
                    token_is(name, "Load");
    return is_fetch && !strstr(name->symbol->name, "Size") && !strstr(name->symbol->name, "Query")
               ? FAMILY_FETCH
               : FAMILY_NONE;
}

static enum op_family get_node_family(const struct syntax *syntax, const struct ast_node *node)
{
    if (node->kind == NODE_CALL)
        return syntax->functions_by_name[node->token->symbol->index] ? FAMILY_CALL
                                                                     : get_call_family(node->token);
    if (node->kind == NODE_UNARY)
        return token_is(node->token, "-") ? FAMILY_NEGATE : FAMILY_NONE;
    if (node->kind != NODE_BINARY && node->kind != NODE_ASSIGN && node->kind != NODE_INCREMENT)
        return FAMILY_NONE;
    if (get_operator_precedence(node->token) == PRECEDENCE_RELATIONAL)
        return FAMILY_COMPARE;
    if (token_is_in(node->token, "&& ||"))
        return FAMILY_LOGIC;
    static const char signs[] = "+-*/%";
    const char *sign = strchr(signs, *node->token->text);
    return sign ? (enum op_family)(FAMILY_ADD + (sign - signs)) : FAMILY_NONE;
}

struct node_matcher {
    struct source_trace *trace;
    struct call_instance *instance;
    const struct map *instances;
    const uint32_t *at, *end;
};

static const struct ir_origin *skip_to_arithmetic(struct node_matcher *matcher)
{
    const struct ir_origin *origins = matcher->trace->module->origins.items;
    while (matcher->at < matcher->end && !get_op_family(origins[*matcher->at].opcode))
        matcher->at++;
    return matcher->at < matcher->end ? &origins[*matcher->at] : nullptr;
}

static void link_call(struct node_matcher *matcher, struct ast_node *node, const struct ir_origin *origin)
{
    const struct ir_call *inner =
        origin > matcher->trace->module->origins.items ? origin[-1].source_location.call : nullptr;
    if (!inner || inner->caller != origin->source_location.call)
        return;
    struct call_instance *callee = map_get(matcher->instances, (const void *)&inner, sizeof(void *));
    callee->caller = matcher->instance;
    callee->call = node;
    matcher->instance->nodes[node->index].callee = callee;
}

/* Matches `node` with its first instruction that satisfies `matches`, before the next arithmetic one. */
static void match_extra_op(struct node_matcher *matcher, const struct ast_node *node,
                           bool (*matches)(const struct ir_origin *origin, const struct ast_node *node))
{
    const struct ir_origin *origins = matcher->trace->module->origins.items;
    for (const uint32_t *at = matcher->at; at < matcher->end && !get_op_family(origins[*at].opcode); at++) {
        const struct ir_origin *origin = &origins[*at];
        const struct token *token = lowered_get_token(matcher->trace->lowered, origin->source_location.line);
        if (token && node_contains(node, token) && origin->value && matches(origin, node)) {
            matcher->instance->nodes[node->index].value = ir_resolve(origin->value);
            matcher->at = at + 1;
            return;
        }
    }
}

/* Matches `float(i)` or `vec2(size)`. An implicit conversion has no node, and is skipped. */
static bool is_conversion(const struct ir_origin *origin, const struct ast_node *node)
{
    char last = node->token->text[node->token->length - 1];
    unsigned components = last >= '2' && last <= '4' ? (unsigned)(last - '0') : 1;
    return (origin->opcode == SpvOpConvertSToF || origin->opcode == SpvOpConvertUToF) &&
           origin->value->type->components == components;
}

/* Matches a select, except one of 1 or 0, which may be the conversion of a bool. */
static bool is_select(const struct ir_origin *origin, const struct ast_node *)
{
    ir_value *value = ir_resolve(origin->value);
    double if_true, if_false;
    return origin->opcode == SpvOpSelect && value->op == IR_SELECT &&
           !(ir_get_splat(ir_get_operand(value, 1), &if_true) && if_true == 1 &&
             ir_get_splat(ir_get_operand(value, 2), &if_false) && if_false == 0);
}

static void match_node(struct node_matcher *matcher, struct ast_node *node)
{
    array_each (child, &node->children)
        match_node(matcher, *child);
    if (node->kind == NODE_CALL && node->children.count == 1 &&
        token_is_in(node->token, "float vec2 vec3 vec4 float2 float3 float4"))
        match_extra_op(matcher, node, is_conversion);
    /* `?:` compiles to a select in HLSL, but mostly to a branch in GLSL. */
    if (matcher->trace->hlsl && (node->kind == NODE_TERNARY ||
                                 (node->kind == NODE_CALL && token_is(node->token, "select") &&
                                  !matcher->trace->syntax.functions_by_name[node->token->symbol->index])))
        match_extra_op(matcher, node, is_select);
    enum op_family family = get_node_family(&matcher->trace->syntax, node);
    const struct ir_origin *origin = family ? skip_to_arithmetic(matcher) : nullptr;
    const struct token *token =
        origin ? lowered_get_token(matcher->trace->lowered, origin->source_location.line) : nullptr;
    /* An expression that glslang folded has no instruction, and no line points into it. */
    if (!token || !node_contains(node, token) || get_op_family(origin->opcode) != family)
        return;
    matcher->at++;
    matcher->instance->nodes[node->index].value =
        origin->value && node->kind != NODE_INCREMENT ? ir_resolve(origin->value) : nullptr;
    if (family == FAMILY_CALL)
        link_call(matcher, node, origin);
}

static void set_times(struct call_instance *instance, struct ast_node *node, uint32_t start, uint32_t time,
                      bool is_reliable)
{
    struct node_evaluation *evaluation = &instance->nodes[node->index];
    evaluation->start = start;
    evaluation->time = time;
    evaluation->value = is_reliable ? evaluation->value : nullptr;
    array_each (child, &node->children)
        set_times(instance, *child, start, time, is_reliable);
}

/* Takes the value of an assigned call or `?:` from its store, since it may have no arithmetic instruction. */
static void match_assigned_value(const struct node_matcher *matcher, const uint32_t *first,
                                 struct ast_node *root)
{
    bool assigns = root->kind == NODE_VARIABLE || (root->kind == NODE_ASSIGN && token_is(root->token, "="));
    if (!assigns || !root->children.count)
        return;
    const struct ir_origin *store = nullptr;
    for (const uint32_t *at = first; at < matcher->end; at++) {
        const struct ir_origin *origin = &matcher->trace->module->origins.items[*at];
        if (origin->opcode == SpvOpStore && store)
            return;
        store = origin->opcode == SpvOpStore ? origin : store;
    }
    struct ast_node *assigned = root->children.items[root->children.count - 1];
    bool whole = root->kind == NODE_VARIABLE || node_get_child(root, 0)->kind == NODE_NAME;
    if (store && store->value && whole && (assigned->kind == NODE_TERNARY || assigned->kind == NODE_CALL) &&
        !get_node_value(matcher->instance, assigned))
        matcher->instance->nodes[assigned->index].value = ir_resolve(store->value);
}

void match_instance(struct source_trace *trace, struct call_instance *instance, const struct map *instances)
{
    struct {
        struct ast_node *root;
        ARRAY(uint32_t) times;
    } *groups = arena_alloc(trace->arena, instance->function->node_count, sizeof *groups);
    array_each (time, &instance->origins) {
        struct ast_node *node =
            trace_find_node(trace, trace->module->origins.items[*time].source_location.line);
        if (node && node->function == instance->function && node->kind <= NODE_VARIABLE) {
            struct ast_node *root = node_get_root(node);
            groups[root->index].root = root;
            array_push(trace->arena, &groups[root->index].times, *time);
        }
    }
    for (uint32_t i = 0; i < instance->function->node_count; i++) {
        if (!groups[i].root)
            continue;
        const uint32_t *first = groups[i].times.items;
        struct node_matcher matcher = {trace, instance, instances, first, first + groups[i].times.count};
        match_node(&matcher, groups[i].root);
        const uint32_t *last = matcher.at > first ? matcher.at - 1 : first;
        /* If arithmetic instructions are left over, the matches may be wrong. */
        bool is_reliable = !skip_to_arithmetic(&matcher);
        /* Loads of the next statement may have this one's line, so the expression ends at its last store. */
        for (const uint32_t *at = last; at < matcher.end; at++)
            if (trace->module->origins.items[*at].opcode == SpvOpStore)
                last = at;
        set_times(instance, groups[i].root, *first, *last + 1, is_reliable);
        match_assigned_value(&matcher, first, groups[i].root);
    }
}
