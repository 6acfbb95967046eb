/* Declares the variables of new expressions: locals for shared values, and uniforms for hoisted ones. */
#include "driver/diff/printer.h"

enum { MAX_OPERANDS = 200, MAX_HOST_OPERATIONS = 200, MAX_STEM_LENGTH = 28 };

struct new_variable {
    const char *name, *base_name;
    edit_list edits;        /* those of its dependencies, then its declaration */
    const struct token *at; /* the token after its declaration */
    struct ast_node *block; /* where other edits may use a local; null if none may */
    edit_operand_array operands;
};

struct local_key {
    const struct call_instance *instance;
    const ir_value *value;
};

static const char *find_base_name(struct arena *arena, const char *text)
{
    token_array tokens = lex_text(arena, text, false);
    array_each (token, &tokens) {
        if (token->kind != TOKEN_NAME || token_is(token + 1, "(") || is_numeric_type(token))
            continue;
        /* A member is a more specific name than its block, but a swizzle is not. */
        const struct token *name = token;
        for (const struct token *next = token + 1; token_is_in(next, ". [");
             next = token_is(next, ".") ? next + 2 : token_find_closing(next) + 1)
            name = token_is(next, ".") && strspn(next[1].text, "xyzwrgba") < next[1].length ? next + 1 : name;
        size_t skipped = token_starts_with(name, "gl_") ? strlen("gl_") : 0;
        return arena_copy(arena, name->text + skipped, MIN(name->length - skipped, MAX_STEM_LENGTH));
    }
    return "value";
}

static const char *get_name_suffix(const ir_value *value)
{
    bool is_of_dot = value->operand_count && ir_get_operand(value, 0)->op == IR_DOT;
    bool has_number = value->operand_count == 2 && (ir_get_operand(value, 0)->op == IR_CONSTANT ||
                                                    ir_get_operand(value, 1)->op == IR_CONSTANT);
    switch (value->op) {
    case IR_RSQRT: return is_of_dot ? "InvLength" : "InvRoot";
    case IR_SQRT: return is_of_dot ? "Length" : "Root";
    case IR_LENGTH: return "Length";
    case IR_DOT: return ir_get_operand(value, 0) == ir_get_operand(value, 1) ? "LengthSq" : "Dot";
    case IR_NORMALIZE: return "Normalized";
    case IR_DIV: return ir_is_constant(ir_get_operand(value, 0), 1) ? "Inverse" : "Ratio";
    case IR_MUL: return ir_get_operand(value, 0) == ir_get_operand(value, 1) ? "Squared" : "Scaled";
    case IR_ADD: return has_number ? "Shifted" : "Sum";
    case IR_SUB: return has_number ? "Shifted" : "Difference";
    case IR_SIN: return "Sin";
    case IR_COS: return "Cos";
    case IR_MAT_MAT: return "Combined";
    case IR_MAT_VEC:
    case IR_VEC_MAT: return "Transformed";
    case IR_POW: return "Power";
    case IR_CLAMP:
    case IR_MIN:
    case IR_MAX: return "Clamped";
    case IR_TEXTURE: return value->texture.kind == IR_TEXTURE_SIZE ? "Size" : "Texels";
    default: return "Term";
    }
}

/* Returns the type of `value` with its precision qualifier, or null if some driver would reject that. */
static const char *print_declared_type(const struct expr_printer *printer, const ir_value *value)
{
    const struct lowered *lowered = printer->proposer->lowered;
    const char *type = print_type(printer, value->type);
    bool highp_by_default = value->type->kind == IR_FLOAT ? lowered->highp_float : lowered->highp_int;
    if (type && lowered->lacks_float_default && value->type->kind == IR_FLOAT && value->precision != IR_HIGH)
        return arena_printf(printer->arena, "mediump %s", type);
    if (!type || !lowered->dialect.es || value->type->kind == IR_BOOL || value->precision != IR_HIGH ||
        highp_by_default)
        return type;
    return lowered->dialect.lacks_highp ? nullptr : arena_printf(printer->arena, "highp %s", type);
}

/* Adds the edits and operands of `variable` to the site. Returns its name, or null if there would be more
 * than MAX_OPERANDS, as after a long chain of locals. */
static const char *use_variable(struct expr_printer *printer, struct new_variable *variable)
{
    if (variable->operands.count && printer->site->operands.count + variable->operands.count > MAX_OPERANDS)
        return nullptr;
    array_each (edit, &variable->edits)
        array_push_unique(printer->arena, &printer->site->edits, *edit);
    array_each (operand, &variable->operands)
        site_add_operand(printer->site, *operand);
    return variable->name;
}

const char *find_new_local(struct expr_printer *printer, const ir_value *value)
{
    struct edit_site *site = printer->site;
    if (printer->for_host)
        return map_get(&printer->host_locals, &value->id, sizeof value->id);
    struct local_key key = {site->instance, value};
    struct new_variable *variable = map_get(&site->new_locals, &key, sizeof key);
    if (!variable)
        variable = map_get(&site->proposer->new_locals, &key, sizeof key);
    bool visible = variable && variable->block && variable->at <= site->node->first &&
                   node_contains(variable->block, site->node->first) &&
                   builds_include(site->proposer, variable->at, site->node->first);
    return visible ? use_variable(printer, variable) : nullptr;
}

/* Interns a variable by position and `text`, since all instances of a function must make the same edits. */
static struct new_variable *intern_variable(struct proposer *proposer, const struct token *at,
                                            const char *text)
{
    const char *key = arena_printf(proposer->arena, "%td %s", at ? at - proposer->syntax->tokens : -1, text);
    return intern_record(&proposer->new_variables, key, strlen(key), sizeof(struct new_variable));
}

/* Adds the edits of the new variables that `text` names to `variable`, and registers its name. */
static void add_dependencies(struct proposer *proposer, struct new_variable *variable, const char *text)
{
    token_array tokens = lex_text(proposer->arena, text, false);
    array_each (token, &tokens) {
        struct new_variable *dependency = map_get(&proposer->new_variables, token->text, token->length);
        for (size_t i = 0; dependency && i < dependency->edits.count; i++)
            array_push_unique(proposer->arena, &variable->edits, dependency->edits.items[i]);
    }
    *map_get_slot(&proposer->new_variables, variable->name, strlen(variable->name)) = variable;
}

/* A local that moves out of an #if needs a copy of that #if, since other builds may lack the names that it
 * reads. Locals from the same #if share the copy. Returns an entry whose edits insert it, or null. */
static const struct new_variable *get_conditional_guard(const struct edit_site *site)
{
    struct proposer *proposer = site->proposer;
    const struct token *at = site->statement->first;
    struct directive_pair pair = get_conditionals(proposer, at, site_get_original(site)->first);
    struct new_variable *guard = pair.opening ? intern_variable(proposer, at, pair.opening) : nullptr;
    if (!guard || guard->name)
        return guard;
    for (unsigned closes = 0; *pair.opening && closes < 2; closes++) {
        struct text_edit *edit = edit_insert(proposer, at, closes ? pair.closing : pair.opening);
        if (!edit)
            return nullptr;
        edit->rank = closes ? guard->edits.items[0]->rank + 2 : 1 + 3 * edit->serial;
        array_push(proposer->arena, &guard->edits, edit);
    }
    guard->name = pair.opening;
    return guard;
}

const char *declare_local(struct expr_printer *printer, ir_value *value, printed_expr initializer,
                          size_t first_operand)
{
    struct edit_site *site = printer->site;
    struct arena *arena = printer->arena;
    const char *type = print_declared_type(printer, value),
               *text = add_parentheses(arena, initializer, PRECEDENCE_ASSIGN);
    if (type && printer->for_host) {
        const char *name = arena_printf(arena, "t%zu", printer->host_locals.count + 1);
        text_printf(&printer->host_code, "%s %s = %s;\n", type, name, text);
        *map_get_slot(&printer->host_locals, &value->id, sizeof value->id) = (void *)name;
        return name;
    }
    /* A fetch that only some invocations reach, as in an arm of `?:` or of a switch, must stay in place. */
    const struct ast_node *block = site->statement ? site->statement->parent : nullptr;
    if (!type || !block || (block->parent && block->parent->kind == NODE_SWITCH))
        return nullptr;
    const struct new_variable *guard = get_conditional_guard(site);
    if (!guard)
        return nullptr;
    struct new_variable *variable = intern_variable(site->proposer, site->statement->first,
                                                    arena_printf(arena, "%s%s", guard->name, text));
    if (!variable->name) {
        const char *normalized = site->proposer->normalized_names[value->id],
                   *base_name = normalized ? normalized : find_base_name(arena, text);
        const struct new_variable *source =
            map_get(&site->proposer->new_variables, base_name, strlen(base_name));
        base_name = source && source->base_name ? source->base_name : base_name;
        bool is_copy = initializer.precedence == PRECEDENCE_POSTFIX && !strchr(text, '(');
        const char *suffix = normalized ? "Raw" : is_copy ? "Before" : get_name_suffix(value);
        const char *name = make_unused_name(site->proposer, add_name_suffix(arena, base_name, suffix));
        struct text_edit *edit = edit_insert(site->proposer, site->statement->first,
                                             arena_printf(arena, "%s %s = %s;", type, name, text));
        if (!edit)
            return nullptr;
        *variable = (struct new_variable){name, base_name, .at = site->statement->first,
                                          .block = guard->edits.count ? nullptr : site->statement->parent};
        array_each (directive, &guard->edits)
            array_push(arena, &variable->edits, *directive);
        edit->rank = guard->edits.count ? guard->edits.items[0]->rank + 1 : 0;
        add_dependencies(site->proposer, variable, text);
        array_push(arena, &variable->edits, edit);
        /* Any edit that shares the local depends on its operands too. */
        for (size_t i = first_operand; i < site->operands.count; i++)
            array_push(arena, &variable->operands, site->operands.items[i]);
    }
    struct local_key key = {site->instance, value};
    *map_get_slot(&site->new_locals, &key, sizeof key) = variable;
    array_push(arena, &site->local_values, value);
    return use_variable(printer, variable);
}

void commit_locals(struct edit_site *site)
{
    array_each (value, &site->local_values) {
        struct local_key key = {site->instance, *value};
        *map_get_slot(&site->proposer->new_locals, &key, sizeof key) =
            map_get(&site->new_locals, &key, sizeof key);
    }
}

/* Stages share their uniforms, so a name must have the same `definition` in all inputs. */
static const char *make_uniform_name(struct proposer *proposer, const char *stem, const char *definition)
{
    for (;;) {
        const char *name = make_unused_name(proposer, stem);
        const char **existing = (const char **)map_get_slot(proposer->uniform_names, name, strlen(name));
        if (!*existing)
            *existing = arena_copy(proposer->uniform_names->arena, definition, strlen(definition));
        if (!strcmp(*existing, definition))
            return name;
    }
}

static const char *comment_out_lines(struct arena *arena, const char *lines)
{
    struct text text = {.arena = arena};
    for (const char *line = lines; *line; line += strcspn(line, "\n") + 1)
        text_printf(&text, "//     %.*s\n", (int)strcspn(line, "\n"), line);
    return text_get_string(&text);
}

const char *declare_uniform(struct expr_printer *printer, ir_value *value)
{
    struct edit_site *site = printer->site;
    struct proposer *proposer = site->proposer;
    struct arena *arena = printer->arena;
    struct expr_printer host = create_printer(site, value);
    const struct text *code = &host.host_code;
    host.for_host = host.is_dry_run = true;
    host.budget = MAX_HOST_OPERATIONS;
    print_operation(&host, value);
    host.is_dry_run = false;
    host.budget = MAX_HOST_OPERATIONS;
    const char *formula = print_operation(&host, value).text, *type = print_declared_type(printer, value);
    /* Vulkan has no uniforms outside blocks, and an edit does not add a block. */
    if (!formula || !type || proposer->lowered->dialect.api == API_VULKAN)
        return nullptr;

    const struct token *at = site->instance->function->first;
    const char *definition =
        arena_printf(arena, "%s %s %s%s", proposer->lowered->sources.files.items[at->file].raw.name, type,
                     text_get_string(code), formula);
    struct new_variable *variable = intern_variable(proposer, nullptr, definition);
    if (variable->name && (variable->at > at || !builds_include(proposer, variable->at, at)))
        variable = intern_variable(proposer, at, definition);
    if (variable->name)
        return use_variable(printer, variable);

    const char *stem =
        value->name && strlen(value->name) > 2
            ? add_name_suffix(arena, find_base_name(arena, value->name), "Uniform")
            : add_name_suffix(arena, find_base_name(arena, code->size ? strchr(code->bytes, '=') : formula),
                              get_name_suffix(value));
    const char *name = make_uniform_name(proposer, stem, definition);
    const char *declaration =
        code->size ? arena_printf(arena, "// Set by the host:\n%s//     %s = %s;\nuniform %s %s;",
                                  comment_out_lines(arena, code->bytes), name, formula, type, name)
                   : arena_printf(arena, "uniform %s %s; // set by the host to %s", type, name, formula);
    struct text_edit *edit = edit_insert_uniform(proposer, site->instance->function, declaration),
                     *check = edit_insert(proposer, at, "");
    if (!edit || !check)
        return nullptr;
    edit->check_text = "";
    check->check_text = arena_printf(arena, "\n%s %sOnHost() { %s return %s; }\n#define %s %sOnHost()\n",
                                     type, name, text_get_string(code), formula, name, name);
    *variable = (struct new_variable){name, .at = at};
    add_dependencies(proposer, variable, "");
    array_push(arena, &variable->edits, check);
    array_push(arena, &variable->edits, edit);
    return use_variable(printer, variable);
}
