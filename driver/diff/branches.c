/* Proposes edits that skip work: an `if` around sums that a zero factor leaves unchanged, and declarations
 * sunk into the one arm that uses them. The findings show where that is profitable. Legality for all callers
 * is proved here, on the syntax tree. */
#include "driver/diff/proposal.h"

enum { MAX_MOVED = 24, MAX_DEPTH = 8 };

/* Returns whether `node` has a derivative or an implicit-LOD fetch, which must not move under a branch. */
static bool needs_quad(const struct syntax *syntax, const struct ast_node *node, int depth)
{
    for (const struct token *token = node->first; token < node->end; token++) {
        if (!token->symbol || !token_is(token + 1, "("))
            continue;
        const struct ast_function *function = syntax->functions_by_name[token->symbol->index];
        const char *name = token->symbol->name;
        bool samples = !function && (token_starts_with(token, "tex") || token_starts_with(token, "shadow") ||
                                     token_starts_with(token, "Sample"));
        bool is_explicit = strstr(name, "Lod") || strstr(name, "lod") || strstr(name, "Level") ||
                           strstr(name, "Grad") || strstr(name, "Fetch") || strstr(name, "Size");
        if ((samples && (!is_explicit || strstr(name, "Query"))) || token_starts_with(token, "dFd") ||
            token_starts_with(token, "fwidth") || token_starts_with(token, "ddx") ||
            token_starts_with(token, "ddy") || token_starts_with(token, "interpolateAt"))
            return true;
        for (; function; function = function->overload)
            if (function != node->function &&
                (!function->body || depth == MAX_DEPTH || needs_quad(syntax, function->body, depth + 1)))
                return true;
    }
    return false;
}

static bool can_be_skipped(const struct proposer *proposer, const struct ast_node *node)
{
    return !node_has_effects(proposer->syntax, node) &&
           (proposer->module->stage != STAGE_FRAGMENT || !needs_quad(proposer->syntax, node, 0));
}

/* Returns whether `variable` keeps its initial value in every build that has `use`. */
static bool is_immutable(struct proposer *proposer, const struct ast_node *variable, const struct token *use)
{
    return variable->function && variable->children.count && builds_include(proposer, variable->token, use) &&
           get_inactive_use(proposer, variable->function, get_node_name(variable)) != NAME_ASSIGNED &&
           !is_written_in(proposer->syntax, variable, nullptr);
}

/* Returns whether `node` is zero whenever the variable `factor` is. */
static bool is_zero_with(struct proposer *proposer, const struct ast_node *node,
                         const struct ast_node *factor, int depth)
{
    const struct ast_node *left = node_get_child(node, 0), *right = node_get_child(node, 1);
    if (node->token->configurable || depth > MAX_DEPTH)
        return false;
    if (node->kind == NODE_NAME)
        return node->variable && is_immutable(proposer, node->variable, node->first) &&
               (node->variable == factor ||
                is_zero_with(proposer, node_get_child(node->variable, 0), factor, depth + 1));
    if (node->kind == NODE_BINARY && token_is(node->token, "*"))
        return is_zero_with(proposer, left, factor, depth) || is_zero_with(proposer, right, factor, depth);
    if (node->kind == NODE_BINARY && token_is_in(node->token, "+ -"))
        return is_zero_with(proposer, left, factor, depth + 1) &&
               is_zero_with(proposer, right, factor, depth + 1);
    bool follows_first = node->kind == NODE_PARENTHESES || node->kind == NODE_MEMBER ||
                         (node->kind == NODE_BINARY && token_is(node->token, "/")) ||
                         (node->kind == NODE_CALL && is_numeric_type(node->token) && !right);
    return follows_first && left && is_zero_with(proposer, left, factor, depth);
}

static bool adds_only_zero(struct proposer *proposer, const struct ast_node *statement,
                           const struct ast_node *factor)
{
    const struct ast_node *sum = statement->kind == NODE_STATEMENT ? node_get_child(statement, 0) : nullptr;
    return sum && sum->kind == NODE_ASSIGN && token_is_in(sum->token, "+= -=") &&
           is_zero_with(proposer, node_get_child(sum, 1), factor, 0) &&
           can_be_skipped(proposer, node_get_child(sum, 0)) &&
           can_be_skipped(proposer, node_get_child(sum, 1));
}

static bool is_only_used_in(struct proposer *proposer, const struct ast_node *declaration,
                            const struct ast_node *first, const struct ast_node *last, node_array moved)
{
    array_each (variable, &declaration->children) {
        if (!(*variable)->uses.count || other_builds_use(proposer, *variable))
            return false;
        array_each (use, &(*variable)->uses) {
            bool inside = (*use)->first >= first->first && (*use)->first < last->end;
            array_each (statement, &moved)
                inside |= node_contains(*statement, (*use)->first);
            if (!inside)
                return false;
        }
    }
    return true;
}

/* Deletes the declarations just before statement `index` of `block` that only statements [first, last] use,
 * except that of `kept`, and returns their text. They move only past other declarations, so their values do
 * not change. */
static const char *extract_declarations(struct proposer *proposer, struct edit_proposal *proposal,
                                        const struct ast_node *block, size_t index,
                                        const struct ast_node *first, const struct ast_node *last,
                                        const struct ast_node *kept)
{
    const char *text = "";
    node_array moved = {};
    for (size_t count = 0; index-- && count < MAX_MOVED; count++) {
        struct ast_node *statement = block->children.items[index];
        const char *source =
            get_source_text(proposer, statement->first, block->children.items[index + 1]->first + 1);
        if (statement->kind != NODE_DECLARATION || node_has_effects(proposer->syntax, statement) || !source ||
            strchr(source, '#'))
            break;
        struct text_edit *lines = edit_whole_lines(proposer, statement->first, statement->end);
        if (!lines || (kept && kept->parent == statement) || !can_be_skipped(proposer, statement) ||
            !is_only_used_in(proposer, statement, first, last, moved))
            continue;
        text = arena_printf(proposer->arena, "%s%s", lines->text, text);
        lines->text = "";
        array_push(proposer->arena, &proposal->edits, lines);
        array_push(proposer->arena, &moved, statement);
    }
    return text;
}

static void add_guard(struct proposer *proposer, const struct finding *finding, const struct ast_node *factor,
                      const struct ast_node *block, size_t start, size_t end)
{
    struct ast_node *first = block->children.items[start], *last = block->children.items[end - 1];
    struct text_edit *lines = edit_whole_lines(proposer, first->first, last->end);
    if (!lines || proposer->is_reserved[first->first - proposer->syntax->tokens])
        return;
    const char *test = arena_printf(proposer->arena, "if (%s != 0.0)", get_node_name(factor));
    struct edit_proposal proposal = {finding, .at = first->token,
                                     .before = get_source_text(proposer, first->first, last->end),
                                     .after = arena_printf(proposer->arena, "%s { ... }", test)};
    const char *moved = extract_declarations(proposer, &proposal, block, start, first, last, factor);
    lines->text = enclose_lines(proposer, first->first, test,
                                arena_printf(proposer->arena, "%s%s", moved, lines->text));
    reserve_tokens(proposer, first->first, last->end);
    submit_proposal(proposer, proposal, lines);
}

static void guard_sums(struct proposer *proposer, const struct finding *finding,
                       const struct ast_node *factor, const struct ast_node *node)
{
    for (size_t start = 0, end; node->kind > NODE_JUMP && start < node->children.count;
         start = MAX(end, start + 1)) {
        const struct ast_node *statement = node->children.items[start];
        bool is_in_scope =
            node->kind == NODE_BLOCK &&
            syntax_find_variable(proposer->syntax, factor->token->symbol, statement->first) == factor;
        for (end = start; is_in_scope && end < node->children.count &&
                          adds_only_zero(proposer, node->children.items[end], factor);)
            end++;
        const struct ast_node *branch = node->parent;
        bool is_guarded = branch && branch->kind == NODE_IF &&
                          node_get_child(branch, 0)->first->symbol == factor->token->symbol;
        if (end > start && !is_guarded)
            add_guard(proposer, finding, factor, node, start, end);
        else
            guard_sums(proposer, finding, factor, statement);
    }
}

static void guard_factor(struct proposer *proposer, const struct finding *finding)
{
    const struct ast_node *last = nullptr;
    array_each (event, &proposer->value_events[ir_resolve(finding->before)->id]) {
        const struct ast_node *factor = (*event)->is_store ? node_get_root((*event)->node) : nullptr;
        if (factor && factor != last && factor->kind == NODE_VARIABLE && factor->parent &&
            (*event)->value->type->components == 1)
            guard_sums(proposer, finding, last = factor, factor->parent->parent);
    }
}

static void sink_declarations(struct proposer *proposer, const struct finding *finding)
{
    const struct syntax *syntax = proposer->syntax;
    struct ast_node *branch = trace_find_node(proposer->trace, finding->source_location.line);
    while (branch && branch->kind != NODE_IF)
        branch = branch->parent;
    if (!branch || branch->parent->kind != NODE_BLOCK ||
        node_has_effects(syntax, node_get_child(branch, 0)) ||
        proposer->is_reserved[branch->first - syntax->tokens])
        return;
    proposer->is_reserved[branch->first - syntax->tokens] = true;
    size_t index = 0;
    while (branch->parent->children.items[index] != branch)
        index++;
    for (size_t side = 1; side < branch->children.count; side++) {
        const struct ast_node *arm = node_get_child(branch, side),
                              *first = arm->kind == NODE_BLOCK ? node_get_child(arm, 0) : nullptr;
        struct edit_proposal proposal = {finding, .at = branch->token};
        const char *moved =
            first && builds_include(proposer, first->first, branch->first)
                ? extract_declarations(proposer, &proposal, branch->parent, index, arm, arm, nullptr)
                : "";
        if (!*moved)
            continue;
        proposal.before = unindent_lines(proposer, moved);
        submit_proposal(proposer, proposal, edit_insert(proposer, first->first, proposal.before));
    }
}

void propose_branches(struct proposer *proposer)
{
    index_value_events(proposer);
    array_each (finding, &proposer->program->findings)
        if (is_rewrite_with(finding, RULE_SKIPS_ZERO) && finding->before)
            guard_factor(proposer, finding);
        else if (is_rewrite_with(finding, RULE_SINKS))
            sink_declarations(proposer, finding);
}
