/* Turns SPIR-V's blocks into nested constructs, and inlines calls.
 *
 * A loop's continue block, and a case that is reached by fall-through, are read once for each predecessor. An
 * early return needs no jump if the rest of the function can move into the other arm; else it sets a flag. */
#include "passes/ir/reader.h"

#include <string.h>

enum { MAX_INSTRUCTIONS = 1 << 20, MAX_DEPTH = 2000 };

/* The branch targets of the enclosing constructs in one function. */
struct branch_scope {
    uint32_t merge; /* of the innermost if */
    ir_value *loop, *breakable;
    uint32_t loop_header, loop_merge, breakable_merge;
    unsigned depth;
};

static bool read_region(ir_reader *reader, const struct branch_scope *scope, uint32_t from, uint32_t label,
                        bool is_loop_entry);

/* Returns the first instruction after `label`. */
static word_span read_label(const ir_reader *reader, uint32_t label)
{
    if (label >= reader->bound || reader->ids[label].start.opcode != SpvOpLabel)
        arena_fail(reader->arena, "SPIR-V id %u is not a label", label);
    return read_next(reader, reader->ids[label].start);
}

static ir_variable *get_phi_variable(ir_reader *reader, word_span phi)
{
    id_info *info = read_id(reader, phi, 2);
    if (!info->variable || info->phi_call != reader->frame->call) {
        info->variable = add_function_variable(reader, info->name, read_type(reader, phi, 1));
        info->variable->precision = info->precision;
        reject_decorations(reader, phi, 2);
        info->phi_call = reader->frame->call;
    }
    return info->variable;
}

static void store_phi_operands(ir_reader *reader, uint32_t from, uint32_t label)
{
    for (word_span words = read_label(reader, label);
         words.opcode == SpvOpPhi || words.opcode == SpvOpLine || words.opcode == SpvOpNoLine;
         words = read_next(reader, words))
        for (unsigned i = 3; words.opcode == SpvOpPhi && i + 1 < words.count; i += 2)
            if (words.data[i + 1] == from)
                build_variable_store(reader, get_phi_variable(reader, words), read_value(reader, words, i));
}

static bool is_terminator(SpvOp opcode)
{
    return (opcode >= SpvOpBranch && opcode <= SpvOpUnreachable) || opcode == SpvOpTerminateInvocation;
}

/* Returns the OpLoopMerge of the block `label`, or an empty span. */
static word_span find_loop_merge(const ir_reader *reader, uint32_t label)
{
    for (word_span words = read_label(reader, label); !is_terminator(words.opcode);
         words = read_next(reader, words))
        if (words.opcode == SpvOpLoopMerge)
            return words;
    return (word_span){};
}

static void set_jump(ir_reader *reader, enum ir_op op, ir_value *target)
{
    const ir_value *old = reader->b.block->jump;
    if (old->op != op || old->target != target)
        ir_set_jump(reader->module, reader->b.block, op, target);
    reader->b.block->jump->source_location = reader->b.source_location;
}

/* Makes the following code run only for invocations that have not returned. */
static void skip_if_returned(ir_reader *reader, const struct branch_scope *scope)
{
    ir_value *returned = build_variable_load(reader, reader->frame->returned);
    if (scope->breakable)
        ir_set_jump(reader->module, ir_if(&reader->b, returned)->flow->blocks[0], IR_BREAK, scope->breakable);
    else
        reader->b.block = ir_if(&reader->b, ir_op1(&reader->b, IR_NOT, returned))->flow->blocks[0];
}

static struct branch_scope enter_scope(const ir_reader *reader, const struct branch_scope *scope)
{
    struct branch_scope inner = *scope;
    if (++inner.depth > MAX_DEPTH || reader->b.block->depth > MAX_DEPTH)
        arena_fail(reader->arena, "control flow nesting exceeds the limit of %d levels", MAX_DEPTH);
    return inner;
}

/* Returns whether the merge block is reached, and leaves the builder in the block that reaches it. */
static bool read_if(ir_reader *reader, const struct branch_scope *scope, uint32_t from, word_span branch,
                    word_span merge)
{
    struct branch_scope inner = enter_scope(reader, scope);
    ir_block *outer = reader->b.block, *ends[2];
    unsigned return_count = reader->frame->return_count;
    bool reaches[2];
    ir_value *condition = read_value(reader, branch, 1);
    if (condition->type->kind != IR_BOOL)
        arena_fail(reader->arena, "a branch's condition is not a bool");
    if (branch.count > 4)
        arena_fail(reader->arena, "branch weights are not supported");
    ir_value *construct = ir_if(&reader->b, condition);
    if (merge.count) {
        inner.merge = read_word(reader, merge, 1);
        construct->flow->control = read_word(reader, merge, 2);
    }
    for (unsigned i = 0; i < 2; i++) {
        reader->b.block = construct->flow->blocks[i];
        reaches[i] = read_region(reader, &inner, from, read_word(reader, branch, 2 + i), false);
        ends[i] = reader->b.block;
    }
    reader->b.block = outer;
    if (!scope->breakable && return_count != reader->frame->return_count) {
        if (reaches[0] && reaches[1])
            skip_if_returned(reader, scope);
        else
            reader->b.block = ends[reaches[1]];
    }
    return reaches[0] || reaches[1];
}

static void read_switch(ir_reader *reader, const struct branch_scope *scope, uint32_t from, word_span words,
                        word_span merge)
{
    struct arena *arena = reader->arena;
    struct branch_scope inner = enter_scope(reader, scope);
    ir_value *selector = read_value(reader, words, 1);
    if (selector->type->bits != 32 || !merge.count)
        arena_fail(arena, "only structured switches on 32-bit integers are supported");
    uint32_t default_label = read_word(reader, words, 2);
    ARRAY(uint32_t) labels = {};
    struct map block_indices = {.arena = arena};
    for (unsigned i = 4; i < words.count; i += 2) {
        void **slot = map_get_slot(&block_indices, &words.data[i], sizeof(uint32_t));
        if (words.data[i] == default_label || *slot)
            continue;
        *slot = arena_copy(arena, &labels.count, sizeof labels.count);
        array_push(arena, &labels, words.data[i]);
    }
    array_push(arena, &labels, default_label);

    inner.breakable = ir_switch(&reader->b, selector, (unsigned)labels.count);
    inner.breakable->flow->control = read_word(reader, merge, 2);
    inner.breakable_merge = merge.data[1];
    ir_block **blocks = inner.breakable->flow->blocks;
    for (unsigned i = 4; i < words.count; i += 2) {
        const size_t *index = map_get(&block_indices, &words.data[i], sizeof(uint32_t));
        int64_t number =
            selector->type->kind == IR_INT ? (int64_t)(int32_t)words.data[i - 1] : words.data[i - 1];
        if (index)
            array_push(arena, &blocks[*index]->cases, number);
    }
    inner.merge = 0;
    for (size_t i = 0; i < labels.count; i++) {
        reader->b.block = blocks[i];
        read_region(reader, &inner, from, labels.items[i], false);
    }
    reader->b.block = inner.breakable->block;
}

static void read_loop(ir_reader *reader, const struct branch_scope *scope, uint32_t header, word_span merge)
{
    struct branch_scope inner = enter_scope(reader, scope);
    inner.loop = inner.breakable = ir_loop(&reader->b);
    inner.loop->flow->control = read_word(reader, merge, 3);
    for (unsigned i = 4; i < merge.count; i++)
        array_push(reader->arena, &inner.loop->flow->control_operands, read_word(reader, merge, i));
    inner.loop_header = header;
    inner.loop_merge = inner.breakable_merge = read_word(reader, merge, 1);
    inner.merge = 0;
    reader->b.block = inner.loop->flow->blocks[0];
    read_region(reader, &inner, 0, header, true);
    reader->b.block = inner.loop->block;
}

static void read_return(ir_reader *reader, const struct branch_scope *scope, word_span words)
{
    struct inline_frame *frame = reader->frame;
    if (words.opcode == SpvOpReturnValue && frame->result)
        build_variable_store(reader, frame->result, read_value(reader, words, 1));
    if (reader->b.block == frame->block)
        return;
    frame->return_count++;
    build_variable_store(reader, frame->returned, ir_splat(reader->module, frame->returned->type, 1));
    if (scope->breakable)
        set_jump(reader, IR_BREAK, scope->breakable);
}

/* Reads the block `label` and returns its terminator, or an empty span if a call always discards. */
static word_span read_block(ir_reader *reader, uint32_t label, word_span *selection)
{
    for (word_span words = read_label(reader, label);; words = read_next(reader, words)) {
        if (words.opcode != SpvOpLine && ++reader->instruction_count > MAX_INSTRUCTIONS)
            arena_fail(reader->arena, "with calls inlined, the shader exceeds the limit of %d instructions",
                       MAX_INSTRUCTIONS);
        if (is_terminator(words.opcode))
            return words;
        if (words.opcode == SpvOpSelectionMerge) {
            *selection = words;
        } else if (words.opcode == SpvOpPhi) {
            define_result_id(reader, words, build_variable_load(reader, get_phi_variable(reader, words)));
            record_ir_origin(reader, SpvOpPhi, read_value(reader, words, 2), nullptr);
        } else if (words.opcode == SpvOpFunctionCall) {
            read_function(reader, read_id(reader, words, 3), words);
            if (reader->b.block->jump->op == IR_KILL)
                return (word_span){};
        } else if (words.opcode != SpvOpLoopMerge) {
            read_instruction(reader, words);
        }
    }
}

/* If a branch to `label` is a break or a continue, sets that jump and returns true. */
static bool read_jump(ir_reader *reader, const struct branch_scope *scope, uint32_t label)
{
    if (scope->loop && (label == scope->loop_header || label == scope->loop_merge))
        set_jump(reader, label == scope->loop_header ? IR_CONTINUE : IR_BREAK, scope->loop);
    else if (scope->breakable && label == scope->breakable_merge)
        set_jump(reader, IR_BREAK, scope->breakable);
    else
        return false;
    return true;
}

/* Reads the code that follows the edge from the block `from` to `label`. `from` is 0 if the phis of `label`
 * are stored already. Returns whether the merge block of `scope` is reached. */
static bool read_region(ir_reader *reader, const struct branch_scope *scope, uint32_t from, uint32_t label,
                        bool is_loop_entry)
{
    for (;; is_loop_entry = false) {
        if (from)
            store_phi_operands(reader, from, label);
        if (label == scope->merge)
            return true;
        if (!is_loop_entry && read_jump(reader, scope, label))
            return false;
        word_span merge = is_loop_entry ? (word_span){} : find_loop_merge(reader, label);
        word_span branch = merge.count ? merge : read_block(reader, label, &merge);
        unsigned return_count = reader->frame->return_count;
        from = label;
        switch (branch.opcode) {
        case SpvOpBranch: label = read_word(reader, branch, 1); continue;
        case SpvOpBranchConditional: {
            bool reached = read_if(reader, scope, from, branch, merge);
            if (!reached || !merge.count)
                return reached;
            break;
        }
        case SpvOpLoopMerge: read_loop(reader, scope, label, merge); break;
        case SpvOpSwitch: read_switch(reader, scope, from, branch, merge); break;
        case SpvOpKill:
        case SpvOpTerminateInvocation:
            set_jump(reader, IR_KILL, nullptr);
            reader->b.block->jump->index = branch.opcode;
            return false;
        case SpvOpReturn:
        case SpvOpReturnValue: read_return(reader, scope, branch); return false;
        default: return false;
        }
        if (branch.opcode != SpvOpBranchConditional && return_count != reader->frame->return_count)
            skip_if_returned(reader, scope);
        from = 0;
        label = read_word(reader, merge, 1);
    }
}

static void read_parameter(ir_reader *reader, word_span parameter, ir_value *argument)
{
    reject_decorations(reader, parameter, 2);
    bool precise = read_id(reader, parameter, 2)->precise;
    if (precise && argument->op == IR_ADDRESS)
        argument->variable->precise = true;
    else if (precise)
        array_push(reader->arena, &reader->module->precise_values, argument);
    define_result_id(reader, parameter, argument);
    record_ir_origin(reader, parameter.opcode, read_value(reader, parameter, 2), nullptr);
}

/* glslang passes an `out` parameter in a temporary of the caller, to which only the callee writes. */
static void start_output_parameters(ir_reader *reader, word_span call)
{
    enum { GENERATOR_WORD = 2, GLSLANG_GENERATOR = 8 };
    for (unsigned i = 4; reader->words[GENERATOR_WORD] >> 16 == GLSLANG_GENERATOR && i < call.count; i++) {
        const id_info *argument = read_id(reader, call, i);
        if (argument->name && !strcmp(argument->name, "param") && !argument->is_stored && argument->value &&
            argument->value->op == IR_ADDRESS && argument->value->variable->scope == reader->frame->block)
            read_lifetime_start(reader, call, i);
    }
}

void read_function(ir_reader *reader, id_info *function, word_span call)
{
    ir_module *module = reader->module;
    if (!function->start.count || function->is_inlining)
        arena_fail(module->arena, "a function is recursive or has no body");
    start_output_parameters(reader, call);
    struct ir_source_location location = reader->b.source_location;
    struct ir_call *inlined = arena_new(module->arena, struct ir_call, 1);
    const char *name = function->name ? function->name : "";
    *inlined =
        (struct ir_call){arena_copy(module->arena, name, strcspn(name, "(")), location.call, location.line};
    struct inline_frame frame = {.call = inlined, .block = reader->b.block}, *caller = reader->frame;

    word_span words = function->start;
    const ir_type *type = read_type(reader, words, 1);
    reject_decorations(reader, words, 2);
    if (read_word(reader, words, 3) &
        ~(SpvFunctionControlInlineMask | SpvFunctionControlPureMask | SpvFunctionControlConstMask))
        arena_fail(module->arena, "the function control of '%s' forbids inlining or optimizing it",
                   inlined->function);
    reader->b.source_location.call = inlined;
    for (unsigned argument = 4; words.opcode != SpvOpLabel; words = read_next(reader, words))
        if (words.opcode == SpvOpFunctionParameter)
            read_parameter(reader, words, read_value(reader, call, argument++));
    reader->frame = &frame;
    frame.returned = add_function_variable(reader, "returned", ir_get_vector_type(module, IR_BOOL, 1));
    build_variable_store(reader, frame.returned, ir_splat(module, frame.returned->type, 0));
    if (type->kind != IR_VOID) {
        frame.result = add_function_variable(reader, nullptr, type);
        frame.result->precise = function->precise;
        frame.result->precision = function->precision;
    }
    function->is_inlining = true;
    read_region(reader, &(struct branch_scope){}, 0, read_word(reader, words, 1), false);
    function->is_inlining = false;

    reader->frame = caller;
    reader->b.block = frame.block;
    reader->b.source_location = location;
    if (!call.count)
        return;
    reject_decorations(reader, call, 2);
    ir_value *result = frame.result ? build_variable_load(reader, frame.result) : nullptr;
    if (result) {
        frame.result->precise |= read_id(reader, call, 2)->precise;
        define_result_id(reader, call, result);
    }
    record_ir_origin(reader, SpvOpFunctionCall, result, nullptr);
}
