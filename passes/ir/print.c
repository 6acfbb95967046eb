/* The IR as text, for debugging and for findings. */
#include "passes/ir/internal.h"
#include "passes/support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

static const char *const kind_names[] = {[IR_FLOAT] = "float",  [IR_INT] = "int",   [IR_UINT] = "uint",
                                         [IR_BOOL] = "bool",    [IR_VOID] = "void", [IR_STRUCT] = "struct",
                                         [IR_HANDLE] = "handle"};

static const char *get_kind_prefix(enum ir_kind kind)
{
    return kind == IR_INT ? "i" : kind == IR_UINT ? "u" : kind == IR_BOOL ? "b" : "";
}

static const char *get_image_name(struct arena *arena, const ir_type *type)
{
    static const char *const dimensions[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer"};
    const ir_type *image = ir_get_image_type(type);
    const uint32_t *words = image->words;
    if (words[IR_IMAGE_DIM] >= COUNT_OF(dimensions))
        return "subpassInput";
    const char *base = type != image ? "sampler" : words[IR_IMAGE_SAMPLED] == 2 ? "image" : "texture";
    return arena_printf(arena, "%s%s%s%s%s%s", get_kind_prefix(image->element->kind), base,
                        dimensions[words[IR_IMAGE_DIM]], words[IR_IMAGE_MULTISAMPLED] ? "MS" : "",
                        words[IR_IMAGE_ARRAYED] ? "Array" : "",
                        type != image && words[IR_IMAGE_DEPTH] == 1 ? "Shadow" : "");
}

const char *ir_get_type_name(ir_module *module, const ir_type *type)
{
    struct arena *arena = module->arena;
    if (type->kind == IR_ARRAY)
        return arena_printf(arena, "%s[%u]", ir_get_type_name(module, type->element), type->length);
    if (type->opcode == SpvOpTypeSampledImage || type->opcode == SpvOpTypeImage)
        return get_image_name(arena, type);
    const char *base = kind_names[type->kind];
    if (!type->components)
        return type->name ? type->name : base;
    if (type->components == 1)
        return type->bits == 32 ? base : arena_printf(arena, "%s%u_t", base, type->bits);
    const char *prefix =
        type->bits == 32 ? get_kind_prefix(type->kind) : arena_printf(arena, "%c%u", *base, type->bits);
    if (type->columns == 1 || type->columns == type->rows)
        return arena_printf(arena, "%s%s%u", prefix, type->columns == 1 ? "vec" : "mat", type->rows);
    return arena_printf(arena, "%smat%ux%u", prefix, type->columns, type->rows);
}

struct ir_printer {
    ir_module *module;
    struct text text;
    bool by_id; /* operands print as %id */
};

static void print_number(struct ir_printer *printer, const ir_value *constant, unsigned component)
{
    ir_scalar number = constant->constant[component];
    if (constant->type->kind == IR_BOOL)
        text_add(&printer->text, number.i ? "true" : "false");
    else if (constant->type->kind != IR_FLOAT)
        text_printf(&printer->text, "%" PRId64 "%s", number.i, constant->type->kind == IR_UINT ? "u" : "");
    else if (isfinite((float)number.f))
        text_add_float(&printer->text, (float)number.f);
    else
        text_printf(&printer->text, "%g", number.f);
}

static void print_operation(struct ir_printer *printer, const ir_value *value, int depth);

static bool is_infix(const ir_value *value)
{
    return value->operand_count && !isalpha((unsigned char)*ir_ops[value->op].name);
}

static void print_operand(struct ir_printer *printer, const ir_value *user, unsigned index, int depth,
                          bool parenthesize)
{
    const ir_value *value = user->operands[index];
    bool leaf = !value->block || value->op == IR_ADDRESS || value->op == IR_READ;
    if (printer->by_id && value->op != IR_CONSTANT && value->op != IR_LITERAL) {
        text_printf(&printer->text, "%%%u", value->id);
    } else if (!leaf && (value->name || !depth || ir_is_phi(value))) {
        text_add(&printer->text, value->name ? value->name : "...");
    } else {
        bool product_in_sum = value->op == IR_MUL && (user->op == IR_ADD || user->op == IR_SUB);
        parenthesize &= is_infix(value) && value->operand_count > 1 && !product_in_sum &&
                        !(value->op == user->op && !index);
        text_add(&printer->text, parenthesize ? "(" : "");
        print_operation(printer, value, depth - !leaf);
        text_add(&printer->text, parenthesize ? ")" : "");
    }
}

static void print_compose(struct ir_printer *printer, const ir_value *value, int depth)
{
    struct text *text = &printer->text;
    bool swizzle = value->operand_count == 1 && value->operands[0]->type->components > 1 &&
                   value->operands[0]->type->columns == 1 && value->type->columns == 1;
    if (!swizzle && value->type->components > 1)
        text_printf(text, "%s(", ir_get_type_name(printer->module, value->type));
    for (unsigned i = 0; i < value->type->components; i++) {
        struct ir_swizzle_source selector = value->swizzle[i];
        const ir_value *source = value->operands[selector.operand];
        const ir_type *type = source->type;
        bool continues = i && value->swizzle[i - 1].operand == selector.operand && type->components > 1 &&
                         source->op != IR_CONSTANT &&
                         value->swizzle[i - 1].component / type->rows == selector.component / type->rows;
        text_add(text, i && !continues ? ", " : "");
        if (source->op == IR_CONSTANT) {
            print_number(printer, source, selector.component);
            continue;
        }
        if (!continues)
            print_operand(printer, value, selector.operand, depth, type->components > 1);
        if (!continues && type->columns > 1)
            text_printf(text, "[%u]", selector.component / type->rows);
        if (type->components > 1)
            text_printf(text, "%s%c", continues ? "" : ".", "xyzw"[selector.component % type->rows]);
    }
    text_add(text, !swizzle && value->type->components > 1 ? ")" : "");
}

static void print_constant(struct ir_printer *printer, const ir_value *value)
{
    if (value->type->components > 1)
        text_printf(&printer->text, "%s(", ir_get_type_name(printer->module, value->type));
    for (unsigned i = 0; i < value->type->components; i++) {
        text_add(&printer->text, i ? ", " : "");
        print_number(printer, value, i);
    }
    text_add(&printer->text, value->type->components > 1 ? ")" : "");
}

static void print_operation(struct ir_printer *printer, const ir_value *value, int depth)
{
    struct text *text = &printer->text;
    const char *name = ir_ops[value->op].name;
    switch (value->op) {
    case IR_CONSTANT: print_constant(printer, value); return;
    case IR_LITERAL: text_printf(text, "#%u", value->index); return;
    case IR_COMPOSE: print_compose(printer, value, depth); return;
    case IR_ADDRESS:
        text_add(text, ir_get_address_name(printer->module, value));
        if (!printer->by_id)
            return;
        name = " at";
        break;
    case IR_READ:
    case IR_LOAD:
        if (printer->by_id)
            break;
        print_operation(printer, value->operands[0], depth);
        return;
    case IR_CONVERT:
    case IR_AGGREGATE: name = ir_get_type_name(printer->module, value->type); break;
    default: break;
    }
    if (is_infix(value)) {
        if (value->operand_count == 2)
            print_operand(printer, value, 0, depth, true);
        text_printf(text, value->operand_count == 2 ? " %s " : "%s", name);
        print_operand(printer, value, value->operand_count - 1, depth, true);
        return;
    }
    text_printf(text, "%s(", name);
    for (unsigned i = 0; i < value->operand_count; i++) {
        text_add(text, i ? ", " : "");
        print_operand(printer, value, i, depth, false);
    }
    text_add(text, ")");
}

const char *ir_print_expression(ir_module *module, ir_value *value)
{
    enum { MAX_DEPTH = 4 };
    struct ir_printer printer = {module, {.arena = module->arena}, false};
    print_operation(&printer, value, MAX_DEPTH);
    return text_get_string(&printer.text);
}

static void dump_block(struct ir_printer *printer, const ir_block *block)
{
    struct text *text = &printer->text;
    int indent = 2 * (int)block->depth;
    ir_each_in (value, block) {
        text_printf(text, "%*s%%%u = ", indent, "", value->id);
        if (value->type->kind != IR_VOID)
            text_printf(text, "%s%s ", value->precision == IR_HIGH ? "" : "mediump ",
                        ir_get_type_name(printer->module, value->type));
        print_operation(printer, value, 1);
        if (ir_has_trait(value, IR_TRAIT_JUMP) && value->target)
            text_printf(text, " %%%u, index %u", value->target->id, value->index);
        if (value->op == IR_OPAQUE || value->op == IR_OPAQUE_PURE)
            text_printf(text, " opcode %u %u", value->opaque->opcode, value->opaque->instruction);
        text_printf(text, "%s%s%s\n", value->exact ? " exact" : "", value->name ? "  // " : "",
                    value->name ? value->name : "");
        for (unsigned i = 0; i < ir_count_blocks(value); i++)
            dump_block(printer, value->flow->blocks[i]);
    }
}

const char *ir_dump(ir_module *module)
{
    struct ir_printer printer = {module, {.arena = module->arena}, true};
    dump_block(&printer, module->body);
    return text_get_string(&printer.text);
}
