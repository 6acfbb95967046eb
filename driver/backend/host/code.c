#include "driver/backend/host/code.h"

#include "driver/backend/emit/lookup.h"

#include <ctype.h>
#include <math.h>

enum { MAX_INLINE_LENGTH = 120 }; /* a longer expression gets a variable even if it is used once */

const char *host_make_identifier(struct arena *arena, const char *name)
{
    struct text text = {.arena = arena};
    text_add(&text, !*name || isdigit((unsigned char)*name) ? "n" : "");
    for (; *name; name++)
        if (*name != '[' && *name != ']')
            text_add_bytes(&text, isalnum((unsigned char)*name) ? name : "_", 1);
    return text_get_string(&text);
}

/* Matches the C and C++ keywords that GLSL leaves free, and the macros of common headers and compilers. */
static bool is_reserved(struct arena *arena, const char *name)
{
    static const char reserved[] =
        " alignas alignof and and_eq asm auto bitand bitor bool catch char char16_t char32_t char8_t class"
        " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit"
        " contract_assert decltype default delete double dynamic_cast enum explicit export extern float"
        " friend goto inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq"
        " private protected public register reinterpret_cast requires restrict short signed sizeof static"
        " static_assert static_cast template this thread_local throw try typedef typeid typename typeof"
        " typeof_unqual union unsigned using virtual volatile wchar_t xor xor_eq errno far near small linux"
        " unix i386 stdin stdout stderr INFINITY NAN NULL HUGE DOMAIN OVERFLOW UNDERFLOW SIZE_MAX HUGE_VAL"
        " HUGE_VALF MAXFLOAT math_errhandling INT32_MAX INT32_MIN UINT32_MAX int32_t uint32_t ";
    return strncmp(name, "M_", 2) == 0 || strstr(reserved, arena_printf(arena, " %s ", name));
}

static void name_inputs(struct host_writer *writer)
{
    struct arena *arena = writer->arena;
    struct map used = {.arena = arena};
    writer->input_names = arena_new(arena, const char *, writer->plan->inputs.count);
    for (size_t i = 0; i < writer->plan->inputs.count; i++) {
        const struct host_input *input = &writer->plan->inputs.items[i];
        const char *name = host_make_identifier(arena, host_qualify_name(arena, input, input->name));
        name = is_reserved(arena, name) ? arena_printf(arena, "%s_", name) : name;
        while ((*name_set_add(&used, name))++)
            name = arena_printf(arena, "%s_%zu", name, i);
        writer->input_names[i] = name;
    }
}

static const char *print_literal(struct host_writer *writer, enum ir_kind kind, ir_scalar number)
{
    bool is_c = writer->language == HOST_LANGUAGE_C;
    if (kind == IR_BOOL)
        return is_c ? (number.i ? "1" : "0") : number.i ? "true" : "false";
    if (kind == IR_INT && is_c && number.i == INT32_MIN)
        return "INT32_MIN";
    if (kind != IR_FLOAT)
        return arena_printf(writer->arena, "%lld%s", (long long)number.i, is_c && kind == IR_UINT ? "u" : "");
    if (isnan(number.f))
        return is_c ? "NAN" : "NaN";
    if (isinf(number.f))
        return arena_printf(writer->arena, "%s%s", number.f < 0 ? "-" : "", is_c ? "INFINITY" : "Infinity");
    /* JavaScript parses a double, which must equal the float exactly. */
    if (!is_c)
        return arena_printf(writer->arena, "%.17g", number.f);
    struct text text = {.arena = writer->arena};
    text_add_float(&text, (float)number.f);
    text_add(&text, "f");
    return text_get_string(&text);
}

const char *host_print_initializer(struct host_writer *writer, const struct host_input *input)
{
    struct text text = {.arena = writer->arena};
    for (size_t i = 0; i < (size_t)host_count_elements(input) * host_count_components(input); i++) {
        text_add(&text, !i ? "" : i % 8 ? ", " : ",\n    ");
        text_add(&text, print_literal(writer, input->kind, input->initial[i]));
    }
    return text_get_string(&text);
}

void host_print_textures(struct host_writer *writer)
{
    struct text *out = &writer->out;
    bool is_c = writer->language == HOST_LANGUAGE_C;
    array_each (texture, &writer->plan->textures) {
        text_printf(out, "/** The texels of the sampler2D %s: %u by 1, RGBA16F, linear, clamped, one level.",
                    texture->name, texture->width);
        if (texture->has_binding)
            text_printf(out, " Set %u, binding %u.", texture->set, texture->binding);
        text_printf(out,
                    is_c ? " */\nstatic const float %s%s[] = {\n"
                         : " */\nexport const %s%s = new Float32Array([\n",
                    writer->prefix, texture->name);
        for (unsigned i = 0; i < 4 * texture->width; i++)
            text_printf(out, "%s%s,%s", i % 4 ? " " : "    ",
                        print_literal(writer, IR_FLOAT, (ir_scalar){.f = texture->texels[i / 4][i % 4]}),
                        i % 4 == 3 ? "\n" : "");
        text_add(out, is_c ? "};\n\n" : "]);\n\n");
    }
}

const char *host_print_flat_index(struct host_writer *writer, const struct host_input *input, unsigned first,
                                  const char *const *indices, unsigned component)
{
    struct text text = {.arena = writer->arena};
    for (unsigned i = first; i < input->dimension_count; i++) {
        unsigned stride = host_count_components(input);
        for (unsigned inner = i + 1; inner < input->dimension_count; inner++)
            stride *= input->dimensions[inner];
        text_printf(&text, stride > 1 ? "%s%s * %u" : "%s%s", text.size ? " + " : "", indices[i], stride);
    }
    if (component || !text.size)
        text_printf(&text, "%s%u", text.size ? " + " : "", component);
    return text_get_string(&text);
}

static const char *expand_pattern(struct host_writer *writer, const char *pattern,
                                  const char *const operands[3])
{
    struct text text = {.arena = writer->arena};
    for (const char *at = pattern; *at; at++) {
        if (*at == '$') {
            text_add(&text, operands[*++at - '0']);
        } else if (*at == '@') {
            size_t length = strcspn(at + 1, "(");
            for (size_t i = 0; host_helpers[i].name; i++)
                if (strlen(host_helpers[i].name) == length && !strncmp(host_helpers[i].name, at + 1, length))
                    writer->used_helpers |= (uint64_t)1 << i;
            text_add(&text, writer->prefix);
        } else {
            text_add_bytes(&text, at, 1);
        }
    }
    return text_get_string(&text);
}

void host_print_helpers(struct host_writer *writer)
{
    bool is_c = writer->language == HOST_LANGUAGE_C;
    for (size_t i = 0; host_helpers[i].name; i++) {
        const char *definition = host_helpers[i].definitions[writer->language];
        if (writer->used_helpers >> i & 1)
            text_add(&writer->out,
                     is_c ? expand_pattern(writer, definition, (const char *[]){"", "", ""}) : definition);
    }
    text_add(&writer->out, writer->used_helpers ? "\n" : "");
}

static bool needs_parentheses(const struct host_writer *writer, enum host_form form, enum host_form operand,
                              unsigned index)
{
    switch (form) {
    case FORM_CALL: return writer->language != HOST_LANGUAGE_C && operand != FORM_CALL;
    case FORM_STRICT: return operand != FORM_CALL;
    case FORM_OTHER: return operand > FORM_SUM;
    default: return operand + index > form;
    }
}

static struct host_expression print_primitive(struct host_writer *writer, const struct host_step *step)
{
    const struct host_operation *operation = host_find_operation(step->primitive);
    if (!operation)
        arena_fail(writer->arena, "the host cannot compute %s of %s", ir_ops[step->primitive.op].name,
                   host_kind_names[step->primitive.from.kind]);
    struct host_expression pattern = operation->patterns[writer->language];
    const char *operands[3] = {"", "", ""};
    for (uint32_t i = 0; i < step->operand_count; i++) {
        struct host_expression operand = writer->expressions[step->operands[i]];
        bool is_wrapped = needs_parentheses(writer, pattern.form, operand.form, i);
        operands[i] = is_wrapped ? arena_printf(writer->arena, "(%s)", operand.text) : operand.text;
    }
    return (struct host_expression){expand_pattern(writer, pattern.text, operands), pattern.form};
}

/* Returns the value of `step`, clamped to an index below `length`. */
static const char *print_index(struct host_writer *writer, uint32_t step, uint32_t length)
{
    const struct host_step *index = &writer->plan->steps.items[step];
    if (index->action == HOST_CONSTANT)
        return arena_printf(writer->arena, "%u", host_clamp_index(index->constant, length));
    const char *operands[3] = {writer->expressions[step].text, arena_printf(writer->arena, "%u", length)};
    return expand_pattern(writer, "@index($0, $1)", operands);
}

[[gnu::format(printf, 2, 3)]]
static void print_line(struct host_writer *writer, const char *format, ...)
{
    va_list arguments;
    text_printf(&writer->out, "%*s", 4 * (int)(writer->loop_depth + 1), "");
    va_start(arguments, format);
    text_vprintf(&writer->out, format, arguments);
    va_end(arguments);
    text_add(&writer->out, "\n");
}

static struct host_expression declare_variable(struct host_writer *writer, const struct host_step *step,
                                               const char *value)
{
    static const char *const c_types[] = {"float", "int32_t", "uint32_t", "int"};
    bool is_mutable = step->action == HOST_VARIABLE;
    const char *name = arena_printf(writer->arena, "%c%u", is_mutable ? 'v' : 't', writer->variable_count++);
    if (writer->language == HOST_LANGUAGE_C)
        print_line(writer, "%s%s %s = %s;", is_mutable ? "" : "const ", c_types[step->primitive.to.kind],
                   name, value);
    else
        print_line(writer, "%s %s = %s;", is_mutable ? "let" : "const", name, value);
    return (struct host_expression){name, FORM_CALL};
}

/* Prints any statement that `step` needs, and returns its value. */
static struct host_expression print_step(struct host_writer *writer, const struct host_step *step,
                                         bool may_inline)
{
    const char *x = writer->expressions[step->operands[0]].text,
               *y = writer->expressions[step->operands[1]].text;
    const char *indices[HOST_MAX_DIMENSIONS];
    bool is_c = writer->language == HOST_LANGUAGE_C;
    struct host_expression value = {};
    switch (step->action) {
    case HOST_CONSTANT:
        value.text = print_literal(writer, step->primitive.to.kind, step->constant);
        return (struct host_expression){value.text, *value.text == '-' ? FORM_OTHER : FORM_CALL};
    case HOST_INPUT:
        for (unsigned i = 0; i < writer->plan->inputs.items[step->slot].dimension_count; i++)
            indices[i] =
                print_index(writer, step->operands[i], writer->plan->inputs.items[step->slot].dimensions[i]);
        value.text = writer->print_input(writer, step->slot, indices, step->component);
        /* A field of a C struct is more readable than a temporary. */
        if (is_c && !strchr(value.text, '('))
            return value;
        break;
    case HOST_PRIMITIVE: value = print_primitive(writer, step); break;
    case HOST_VARIABLE:
    case HOST_COPY: return declare_variable(writer, step, x);
    case HOST_ASSIGN: print_line(writer, "%s = %s;", x, y); break;
    case HOST_LOOP:
        print_line(writer, "for (%s;;) {",
                   writer->loop_depth ? ""
                   : is_c             ? "int32_t rounds = 0"
                                      : "let rounds = 0");
        writer->loop_depth++;
        break;
    case HOST_END_LOOP:
        print_line(writer, "if (!(%s) || ++rounds >= %d)", x, HOST_MAX_ITERATIONS);
        print_line(writer, "    break;");
        writer->loop_depth--;
        print_line(writer, "}");
        break;
    default:
        x = print_index(writer, step->operands[0], writer->plan->outputs.items[step->slot].length);
        print_line(writer, "%s = %s;", writer->print_output(writer, step->slot, x, step->component), y);
    }
    bool needs_variable = value.text && (!may_inline || strlen(value.text) > MAX_INLINE_LENGTH);
    return needs_variable ? declare_variable(writer, step, value.text) : value;
}

const char *host_print_statements(struct host_writer *writer)
{
    const struct host_step *steps = writer->plan->steps.items;
    size_t count = writer->plan->steps.count;
    uint32_t *use_counts = arena_new(writer->arena, uint32_t, count),
             *depths = arena_new(writer->arena, uint32_t, count);
    for (uint32_t i = 0, depth = 0; i < count; i++) {
        depths[i] = depth;
        /* A use in a deeper loop counts twice, so that the value is not inlined there. */
        for (uint32_t k = 0; k < steps[i].operand_count; k++)
            use_counts[steps[i].operands[k]] += 1 + (depths[steps[i].operands[k]] != depth);
        depth += (steps[i].action == HOST_LOOP) - (steps[i].action == HOST_END_LOOP);
    }
    name_inputs(writer);
    writer->expressions = arena_new(writer->arena, struct host_expression, count);
    for (size_t i = 0; i < count; i++)
        writer->expressions[i] = print_step(writer, &steps[i], use_counts[i] == 1);
    const char *statements = text_get_string(&writer->out);
    writer->out = (struct text){.arena = writer->arena};
    return statements;
}

static void print_safe_name(struct text *out, const char *name)
{
    for (; *name; name++)
        text_add_bytes(out, isalnum((unsigned char)*name) || strchr("[].:", *name) ? name : "_", 1);
}

void host_print_summary(struct text *out, struct host_plan *plan, const char *line_prefix)
{
    array_each (value, &plan->values) {
        text_printf(out, "%s%s", line_prefix, value->location);
        if (value->name) {
            text_add(out, " is ");
            print_safe_name(out, value->name);
            text_add(out, ",");
        }
        array_each (source, &value->sources) {
            const struct host_input *input = &plan->inputs.items[*source];
            text_add(out, source == value->sources.items ? " from " : ", ");
            print_safe_name(out, host_qualify_name(out->arena, input, input->name));
        }
        text_add(out, "\n");
    }
    bool has_unread = false;
    array_each (input, &plan->inputs) {
        if (input->is_table || input->read_by_gpu)
            continue;
        text_printf(out, has_unread ? ", " : "%sThe GPU no longer reads ", line_prefix);
        print_safe_name(out, host_qualify_name(out->arena, input, input->name));
        has_unread = true;
    }
    text_add(out, has_unread ? "\n" : "");
}
