/* Prints an IR value as a source expression at an edit site, using the names that are visible there. */
#include "driver/diff/printer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_OPERATIONS = 64 };

const char *add_parentheses(struct arena *arena, printed_expr expr, enum precedence minimum)
{
    return expr.text && expr.precedence < minimum ? arena_printf(arena, "(%s)", expr.text) : expr.text;
}

printed_expr append_suffix(struct arena *arena, printed_expr expr, const char *suffix)
{
    const char *text = add_parentheses(arena, expr, PRECEDENCE_POSTFIX);
    return (printed_expr){arena_printf(arena, "%s%s", text, suffix), PRECEDENCE_POSTFIX};
}

/* Returns `unprintable` if `name` is null. */
static printed_expr print_name(const char *name)
{
    return (printed_expr){name, PRECEDENCE_POSTFIX};
}

const char *print_type(const struct expr_printer *printer, const ir_type *type)
{
    static const char *const scalars[] = {"float", "int", "uint", "bool"};
    if (!type->components || (type->bits != 32 && type->kind != IR_BOOL))
        return nullptr;
    if (!printer->hlsl)
        return ir_get_type_name(printer->proposer->module, type);
    /* glslang treats HLSL's rows as columns. */
    if (type->columns > 1)
        return arena_printf(printer->arena, "%s%ux%u", scalars[type->kind], type->columns, type->rows);
    return type->rows > 1 ? arena_printf(printer->arena, "%s%u", scalars[type->kind], type->rows)
                          : scalars[type->kind];
}

static const char *print_constant_name(const struct expr_printer *printer,
                                       const struct ir_component *components, unsigned count)
{
    struct edit_site *site = printer->site;
    const char *name =
        components->value->op == IR_CONSTANT ? find_constant_name(site, components, count) : nullptr;
    if (!name ||
        (printer->for_host ? is_local_name(site, name) : !strstr(name, "PI") && !site_has_source(site, name)))
        return nullptr;
    float number = (float)components->value->constant[components->component].f;
    site_add_operand(site, (struct edit_operand){.constant = name, .number = number});
    return name;
}

/* Rounds `number` to 5 digits if that changes it by at most 1 ULP, so that 0.4 * 0.4 prints as 0.16. */
static float round_for_display(float number)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.4e", (double)number);
    float rounded = strtof(digits, nullptr) + 0.0f;
    return nextafterf(number, rounded) == rounded ? rounded : number;
}

static printed_expr print_number(struct expr_printer *printer, struct ir_component component)
{
    ir_scalar number =
        component.value->op == IR_CONSTANT ? component.value->constant[component.component] : (ir_scalar){};
    enum ir_kind kind = component.value->type->kind;
    if (kind == IR_BOOL)
        return (printed_expr){number.i ? "true" : "false", PRECEDENCE_POSTFIX};
    if (kind != IR_FLOAT)
        return format_expr(printer, number.i < 0 ? PRECEDENCE_UNARY : PRECEDENCE_POSTFIX, "%lld%s",
                           (long long)number.i, kind == IR_UINT ? "u" : "");
    if (!isfinite(number.f) || component.value->type->bits != 32)
        return unprintable;
    const char *name = print_constant_name(printer, &component, 1);
    if (name)
        return print_name(name);
    struct text text = {.arena = printer->arena};
    bool is_computed = component.value->id >= printer->proposer->trace->value_count &&
                       !printer->proposer->program->options->exact;
    float rounded = is_computed ? round_for_display((float)number.f) : (float)number.f;
    text_add_float(&text, rounded);
    site_add_operand(printer->site, (struct edit_operand){.is_literal = true, .number = rounded});
    return (printed_expr){text_get_string(&text), signbit(rounded) ? PRECEDENCE_UNARY : PRECEDENCE_POSTFIX};
}

/* Returns whether enough edits print `value` to justify a local. */
static bool is_widely_used(const struct expr_printer *printer, const ir_value *value)
{
    bool is_costly = value->op == IR_RSQRT || value->op == IR_TEXTURE || value->op == IR_DIV;
    return printer->proposer->edit_counts[value->id] > (is_costly ? 1 : 4);
}

/* Counts a use in a dry run. Returns whether `value` was used before, so its operands need no visit. */
static bool count_use(struct expr_printer *printer, const ir_value *value)
{
    uint32_t *uses = intern_record(&printer->use_counts, &value->id, sizeof value->id, sizeof *uses);
    if (!*uses && printer->counts_edits) {
        printer->proposer->edit_counts[value->id]++;
        *uses = is_widely_used(printer, value);
    }
    return (*uses)++;
}

/* Returns a new local for `value` if it has several uses, else `expr`. This is only for readability, since
 * drivers eliminate common subexpressions. */
static printed_expr share_in_local(struct expr_printer *printer, ir_value *value, printed_expr expr,
                                   size_t first_operand)
{
    const uint32_t *uses = map_get(&printer->use_counts, &value->id, sizeof value->id);
    bool is_shared = !printer->for_host && is_widely_used(printer, value) && value != printer->root;
    if (!expr.text || !((uses && *uses > 1) || is_shared) || value->op == IR_NEG || value->op == IR_CONVERT)
        return expr;
    const char *name = declare_local(printer, value, expr, first_operand);
    return name ? print_name(name) : expr;
}

/* Prints all components of `value`, which is not a swizzle or a constructor. */
static printed_expr print_source(struct expr_printer *printer, ir_value *value)
{
    if (*get_global_name(value))
        site_add_operand(printer->site, (struct edit_operand){.global = value});
    if (value->op == IR_READ || value->op == IR_OPAQUE_PURE)
        return print_operation(printer, value);
    const char *name = find_new_local(printer, value);
    if (name || (printer->is_dry_run && count_use(printer, value)))
        return print_name(name ? name : "");
    if (!printer->for_host && !printer->is_dry_run && (name = move_before_loop(printer->site, value)))
        return print_name(name);
    /* Code from another function is not copied into this one. */
    const struct ir_origin *entry =
        &printer->proposer->module->origins.items[printer->site->instance->origins.items[0]];
    if (!printer->budget ||
        (!printer->for_host && value->source_location.call != entry->source_location.call))
        return unprintable;
    printer->budget--;
    size_t first_operand = printer->site->operands.count;
    printed_expr expr = print_operation(printer, value);
    return printer->is_dry_run ? expr : share_in_local(printer, value, expr, first_operand);
}

/* Prints `part` of the old expression, which is the site's last operand, or a local for it. */
static printed_expr print_part(struct expr_printer *printer, ir_value *value, printed_expr part)
{
    const char *name = find_new_local(printer, value);
    if (printer->is_dry_run)
        count_use(printer, value);
    if (name || printer->is_dry_run)
        return name ? print_name(name) : part;
    return share_in_local(printer, value, part, printer->site->operands.count - 1);
}

/* Returns the component that `component` replaces if it belongs to a new uniform, else `component`. */
static struct ir_component undo_hoisting(const struct expr_printer *printer, struct ir_component component)
{
    struct ir_component hoisted =
        printer->proposer->hoisted[component.value->first_component + component.component];
    return hoisted.value ? hoisted : component;
}

/* Prints the longest prefix of `components` that one expression gives, and sets `taken` to its length. */
static printed_expr print_run(struct expr_printer *printer, const struct ir_component *components,
                              unsigned count, unsigned *taken)
{
    *taken = 1;
    const char *name = count > 1 ? print_constant_name(printer, components, count) : nullptr;
    if (name) {
        *taken = count;
        return print_name(name);
    }
    if (ir_has_trait(components->value, IR_TRAIT_LITERAL)) {
        double number = 0;
        ir_get_constant(components->value, components->component, &number);
        bool is_common = components->value->type->kind == IR_FLOAT && is_common_number(number);
        name = printer->for_host || is_common ? nullptr : find_parameter(printer->site, *components);
        return name ? print_name(name) : print_number(printer, *components);
    }
    struct ir_component first = undo_hoisting(printer, *components);
    bool is_hoisted = first.value != components->value;
    struct edit_site *site = printer->site;
    printed_expr available =
        printer->for_host ? unprintable : find_available_expr(site, components, count, taken);
    if (available.text) {
        const struct ast_node *part = site->operands.items[site->operands.count - 1].part;
        bool is_whole_part = part && get_node_value(site->instance, part) == components->value &&
                             *taken == components->value->type->components;
        for (unsigned i = 0; i < *taken; i++)
            is_whole_part &= components[i].component == i;
        return is_whole_part ? print_part(printer, components->value, available) : available;
    }
    /* Copy an overwritten value instead of computing it again, since its statement remains. */
    const char *suffix;
    const struct trace_event *store = printer->for_host || find_new_local(printer, components->value)
                                          ? nullptr
                                          : find_overwritten_store(site, components, count, taken, &suffix);
    if (store) {
        const char *copy = printer->is_dry_run ? "" : move_before_store(site, store);
        return copy ? format_expr(printer, PRECEDENCE_POSTFIX, "%s%s", copy, suffix) : unprintable;
    }

    uint8_t swizzle[IR_MAX_COMPONENTS];
    for (*taken = 0; *taken < count && undo_hoisting(printer, components[*taken]).value == first.value;
         ++*taken)
        swizzle[*taken] = (uint8_t)undo_hoisting(printer, components[*taken]).component;
    while (!(suffix = print_swizzle(printer->arena, first.value->type, swizzle, *taken, "xyzw")))
        --*taken;
    printed_expr whole = !is_hoisted || printer->for_host
                             ? print_source(printer, first.value)
                             : print_name(printer->is_dry_run ? "" : declare_uniform(printer, first.value));
    site->uses_host |= is_hoisted;
    if (!whole.text || !*suffix)
        return whole;
    const char *letters = get_swizzle_letters(site, whole.text);
    return append_suffix(printer->arena, whole,
                         print_swizzle(printer->arena, first.value->type, swizzle, *taken, letters));
}

bool is_splat(ir_value *value)
{
    double number;
    bool same = true;
    for (unsigned component = 1; component < value->type->components; component++)
        same &= is_same_component(resolve_component(value, component), resolve_component(value, 0));
    return same || ir_get_splat(value, &number);
}

/* Prints a submatrix as mat3(m), instead of as its nine elements. */
static printed_expr print_submatrix(struct expr_printer *printer, const ir_type *type,
                                    const struct ir_component *components)
{
    ir_value *whole = components->value;
    if (type->columns <= 1 || whole->type->columns == 1 || whole->type == type || whole->op != IR_READ ||
        ir_get_operand(whole, 0)->op != IR_ADDRESS)
        return unprintable;
    for (unsigned i = 0; i < type->components; i++)
        if (components[i].value != whole ||
            components[i].component != i / type->rows * whole->type->rows + i % type->rows)
            return unprintable;
    const char *matrix = print_value(printer, whole).text, *name = print_type(printer, type);
    if (!matrix || !name || !dialect_has_version(&printer->proposer->lowered->dialect, 120, 100, 1))
        return unprintable;
    return printer->hlsl ? format_expr(printer, PRECEDENCE_UNARY, "(%s)%s", name, matrix)
                         : format_expr(printer, PRECEDENCE_POSTFIX, "%s(%s)", name, matrix);
}

printed_expr print_value(struct expr_printer *printer, ir_value *value)
{
    struct ir_component components[IR_MAX_COMPONENTS];
    unsigned count = MAX(value->type->components, 1u), taken;
    for (unsigned component = 0; component < count; component++)
        components[component] = resolve_component(value, component);
    printed_expr submatrix = print_submatrix(printer, value->type, components);
    if (submatrix.text)
        return submatrix;
    bool is_repeated = count > 1 && value->type->columns == 1 && is_splat(value);
    printed_expr run = print_run(printer, components, is_repeated ? 1 : count, &taken);
    if (!run.text || taken == count)
        return run;
    const char *name = print_type(printer, value->type);
    if (name && is_repeated && printer->hlsl)
        return format_expr(printer, PRECEDENCE_UNARY, "(%s)%s", name,
                           add_parentheses(printer->arena, run, PRECEDENCE_POSTFIX));
    struct text text = {.arena = printer->arena};
    for (unsigned done = taken; name && run.text; done += taken) {
        text_printf(&text, "%s%s", text.size ? ", " : "",
                    add_parentheses(printer->arena, run, PRECEDENCE_ASSIGN));
        if (done == count || is_repeated)
            return format_expr(printer, PRECEDENCE_POSTFIX, "%s(%s)", name, text_get_string(&text));
        run = print_run(printer, components + done, count - done, &taken);
    }
    return unprintable;
}

printed_expr print_compact_value(struct expr_printer *printer, ir_value *value)
{
    if (value->type->columns != 1 || !is_splat(value))
        return print_value(printer, value);
    struct ir_component component = resolve_component(value, 0);
    unsigned taken;
    return print_run(printer, &component, 1, &taken);
}

struct expr_printer create_printer(struct edit_site *site, ir_value *root)
{
    struct expr_printer printer = {site, site->proposer, site->proposer->arena, .root = ir_resolve(root)};
    printer.hlsl = site->proposer->trace->hlsl;
    printer.budget = MAX_OPERATIONS;
    printer.use_counts.arena = printer.host_locals.arena = printer.host_code.arena = printer.arena;
    return printer;
}

void count_printed_values(struct edit_site *site, ir_value *value)
{
    struct expr_printer printer = create_printer(site, value);
    printer.is_dry_run = printer.counts_edits = true;
    print_value(&printer, value);
}

printed_expr print_expression(struct edit_site *site, ir_value *value)
{
    struct edit_site copy = *site;
    struct expr_printer dry_run = create_printer(&copy, value), printer = create_printer(site, value);
    dry_run.is_dry_run = true;
    if (!print_value(&dry_run, value).text)
        return unprintable;
    printer.use_counts = dry_run.use_counts;
    return print_value(&printer, value);
}

const char *print_as_local(struct edit_site *site, ir_value *value, bool is_available)
{
    struct expr_printer printer = create_printer(site, value);
    const char *name = find_new_local(&printer, value);
    size_t first_operand = site->operands.count;
    printed_expr expr = name ? unprintable : (is_available ? print_value : print_operation)(&printer, value);
    return expr.text ? declare_local(&printer, value, expr, first_operand) : name;
}
