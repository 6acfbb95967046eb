/* Executes directives, and maintains the stack of included files. */
#include "driver/frontend/source/preprocessor.h"
#include "driver/frontend/source/size_limits.h"
#include "passes/support/text.h"

#include <stdlib.h>

struct directive_line {
    struct token hash, name;
    const struct token *operands; /* up to a TOKEN_END */
    size_t count;
};

static struct open_file *get_current_file(const struct preprocessor *state)
{
    return &state->files.items[state->files.count - 1];
}

static void push_file(struct preprocessor *state, uint32_t index)
{
    struct lexer lexer = lexer_create(state->arena, state->sources->files.items[index].text, index);
    lexer.symbols = &state->result->symbols;
    struct line_mapping lines = {.file_number =
                                     state->files.count ? get_current_file(state)->lines.file_number : 0};
    array_push(state->arena, &state->files,
               (struct open_file){lexer, state->conditionals.count, lines, false});
}

static void check_file_end(struct preprocessor *state)
{
    const struct open_file *file = get_current_file(state);
    struct token comment = {.file = file->lexer.file, .line = file->lexer.open_comment_line};
    if (comment.line)
        PREPROCESSOR_FAIL(state, &comment, "unterminated comment");
    if (state->conditionals.count > file->outer_conditionals)
        PREPROCESSOR_FAIL(state, &state->conditionals.items[state->conditionals.count - 1].directive,
                          "this conditional has no #endif");
}

static void check_token_count(struct preprocessor *state, const token_array *tokens,
                              const struct token *token)
{
    if (tokens->count >= LIMIT_TOKENS)
        PREPROCESSOR_FAIL(state, token, "over the limit of %d tokens", LIMIT_TOKENS);
}

static void emit_token(struct preprocessor *state, const struct token *token)
{
    check_token_count(state, &state->result->tokens, token);
    array_push(state->arena, &state->result->tokens, *token);
}

static struct directive_line read_directive_name(struct preprocessor *state, struct token hash)
{
    struct lexer *lexer = &get_current_file(state)->lexer;
    return (struct directive_line){hash,
                                   .name = lexer_is_at_line_end(lexer) ? hash : lexer_read_token(lexer)};
}

static void read_operands(struct preprocessor *state, struct directive_line *directive)
{
    struct lexer *lexer = &get_current_file(state)->lexer;
    state->line.count = 0;
    while (!lexer_is_at_line_end(lexer)) {
        check_token_count(state, &state->line, &directive->hash);
        array_push(state->arena, &state->line, lexer_read_token(lexer));
    }
    struct token end = directive->name;
    end.kind = TOKEN_END;
    end.symbol = nullptr;
    end.length = 0;
    array_push(state->arena, &state->line, end);
    directive->operands = state->line.items;
    directive->count = state->line.count - 1;
}

static const char *print_tokens(struct arena *arena, const struct token *tokens)
{
    struct text text = {.arena = arena};
    for (; tokens->kind != TOKEN_END; tokens++)
        text_add_token(&text, tokens);
    return text_get_string(&text);
}

static struct symbol *get_macro_operand(struct preprocessor *state, const struct directive_line *directive)
{
    if (!directive->operands->symbol)
        PREPROCESSOR_FAIL(state, &directive->hash, "#%s needs a macro name", directive->name.symbol->name);
    return directive->operands->symbol;
}

static bool is_branch_taken(struct preprocessor *state, const struct directive_line *directive)
{
    if (token_is_in(&directive->name, "ifdef ifndef"))
        return condition_test_macro(state, get_macro_operand(state, directive)) ==
               token_is(&directive->name, "ifdef");
    return token_is(&directive->name, "else") ||
           condition_evaluate(state, &directive->hash, directive->operands, directive->count);
}

bool preprocessor_is_in_region(const struct preprocessor *state)
{
    size_t count = state->conditionals.count;
    return count && (state->conditionals.items[count - 1].configurable ||
                     state->conditionals.items[count - 1].within_region);
}

/* Executes #if, #elif, #else or #endif, and returns whether the text after it is active. */
static bool enter_branch(struct preprocessor *state, const struct directive_line *directive)
{
    const struct token *hash = &directive->hash;
    if (token_starts_with(&directive->name, "if")) {
        struct conditional inner = {
            .directive = *hash,
            .guard = token_is(&directive->name, "ifndef") ? directive->operands->symbol : nullptr,
            .within_region = preprocessor_is_in_region(state),
        };
        array_push(state->arena, &state->conditionals, inner);
    }
    if (state->conditionals.count == get_current_file(state)->outer_conditionals)
        PREPROCESSOR_FAIL(state, hash, "#%s without #if", directive->name.symbol->name);
    struct conditional *conditional = &state->conditionals.items[state->conditionals.count - 1];
    conditional->branch.end = hash->start;
    if (conditional->configurable)
        array_push(state->arena, &state->result->regions, conditional->branch);
    if (token_is(&directive->name, "endif")) {
        state->conditionals.count--;
        return true;
    }
    if (conditional->seen_else)
        PREPROCESSOR_FAIL(state, hash, "#%s after #else", directive->name.symbol->name);
    conditional->seen_else = token_is(&directive->name, "else");
    state->is_build_dependent = false;
    bool active = !conditional->taken && is_branch_taken(state, directive);
    conditional->configurable |= state->is_build_dependent;
    conditional->taken |= active;
    conditional->branch = (struct conditional_region){hash->file, hash->start, .active = active};
    return active;
}

static void execute_define(struct preprocessor *state, const struct directive_line *directive)
{
    /* An include guard does not depend on the build. */
    struct conditional *open =
        state->conditionals.count ? &state->conditionals.items[state->conditionals.count - 1] : nullptr;
    if (open && open->guard && directive->count == 1 && open->guard == directive->operands->symbol)
        open->configurable = false;
    macro_define(state, directive->operands);
}

/* Reads the name of the directive that ends a skipped branch. Returns false at the end of the file. */
static bool skip_branch(struct preprocessor *state, struct directive_line *directive)
{
    struct lexer *lexer = &get_current_file(state)->lexer;
    for (size_t depth = 0;;) {
        lexer_skip_to_directive(lexer);
        struct token hash = lexer_read_token(lexer);
        if (hash.kind == TOKEN_END)
            return false;
        *directive = read_directive_name(state, hash);
        if (token_is_in(&directive->name, "define undef") && preprocessor_is_in_region(state) &&
            !lexer_is_at_line_end(lexer)) {
            /* Another build may redefine the macro here. */
            const struct symbol *symbol = lexer_read_token(lexer).symbol;
            if (symbol && symbol->macro)
                symbol->macro->configurable = true;
        } else if (token_is_in(&directive->name, "if ifdef ifndef"))
            depth++;
        else if (depth)
            depth -= token_is(&directive->name, "endif");
        else if (token_is_in(&directive->name, "elif else endif"))
            return true;
    }
}

const char *get_header_name(struct arena *arena, const struct token *tokens)
{
    if (tokens->kind != TOKEN_STRING && !token_is(tokens, "<"))
        return nullptr;
    const char *text = print_tokens(arena, tokens), *end = strchr(text + 1, *text == '<' ? '>' : '"');
    return end ? arena_copy(arena, text, (size_t)(end + 1 - text)) : nullptr;
}

static const char *read_header_name(struct preprocessor *state, const struct directive_line *directive)
{
    const struct token *tokens = directive->operands;
    if (tokens->symbol)
        tokens = macro_expand(state, tokens, directive->count, false).items;
    const char *header_name = get_header_name(state->arena, tokens);
    if (!header_name)
        PREPROCESSOR_FAIL(state, &directive->hash, "#include needs \"FILE\" or <FILE>");
    return header_name;
}

static void execute_include(struct preprocessor *state, const struct directive_line *directive)
{
    const struct preprocess_options *options = state->options;
    const struct token *hash = &directive->hash;
    const char *header_name = read_header_name(state, directive);
    const char *name = arena_copy(state->arena, header_name + 1, strlen(header_name) - 2);
    bool system = *header_name == '<';
    if (state->files.count > LIMIT_INCLUDE_DEPTH)
        PREPROCESSOR_FAIL(state, hash, "over the limit of %d nested includes; does '%s' include itself?",
                          LIMIT_INCLUDE_DEPTH, name);
    if (state->result->inclusions.count == LIMIT_INCLUSIONS)
        PREPROCESSOR_FAIL(state, hash, "over the limit of %d includes", LIMIT_INCLUSIONS);
    struct raw_file found = {};
    const char *includer = state->sources->files.items[hash->file].raw.name;
    if (!options->include || !options->include(options->include_data, name, includer, system, &found))
        PREPROCESSOR_FAIL(state, hash, "cannot find the included file '%s'; add its directory with -I", name);

    uint32_t file = sources_add_file(state->sources, &found);
    struct inclusion inclusion = {
        .depth = (uint32_t)state->files.count - 1,
        .start = hash->start,
        .file = file,
        .header_name = header_name,
        .skipped = map_get(&state->once_files, &file, sizeof file) != nullptr,
    };
    array_push(state->arena, &state->result->inclusions, inclusion);
    if (inclusion.skipped)
        return;
    state->included_bytes += found.size;
    if (state->included_bytes > (size_t)LIMIT_SOURCE_MIB << 20)
        PREPROCESSOR_FAIL(state, hash, "over the limit of %d MiB of source", LIMIT_SOURCE_MIB);
    push_file(state, file);
}

static void emit_directive(struct preprocessor *state, const struct directive_line *directive)
{
    struct token token = directive->hash;
    token.kind = TOKEN_DIRECTIVE;
    token.text = arena_printf(state->arena, "#%s %s", directive->name.symbol->name,
                              print_tokens(state->arena, directive->operands));
    token.length = (uint32_t)strlen(token.text);
    token.end = directive->count ? directive->operands[directive->count - 1].end : directive->name.end;
    emit_token(state, &token);
}

static void execute_pragma(struct preprocessor *state, const struct directive_line *directive)
{
    uint32_t file = directive->hash.file;
    if (token_is(directive->operands, "pop_macro"))
        preprocessor_record_ambiguity(state, &directive->hash,
                                      "only some compilers support #pragma pop_macro");
    if (token_is(directive->operands, "once"))
        *map_get_slot(&state->once_files, &file, sizeof file) = state;
    else if (token_is(directive->operands, "shaderhone"))
        array_push(state->arena, &state->result->pragmas,
                   (struct pragma){print_tokens(state->arena, directive->operands + 1),
                                   get_token_location(state->sources, &directive->hash)});
    else
        emit_directive(state, directive);
}

void preprocessor_record_ambiguity(struct preprocessor *state, const struct token *token, const char *reason)
{
    if (state->result->ambiguity)
        return;
    state->result->ambiguity = reason;
    state->result->ambiguity_location = get_token_location(state->sources, token);
}

const char *preprocessor_expand_location(struct preprocessor *state, const struct token *name)
{
    const struct open_file *file = get_current_file(state);
    if (token_is(name, "__FILE__"))
        return arena_printf(state->arena, state->options->is_hlsl ? "\"%lld\"" : "%lld",
                            (long long)file->lines.file_number);
    if (file->has_line_directive && state->result->line_directive_bias)
        preprocessor_record_ambiguity(state, name,
                                      "before GLSL 330, compilers disagree on __LINE__ after #line");
    return arena_printf(state->arena, "%lld", (long long)MAX(name->line + file->lines.line_shift, 0));
}

/* Executes #line. HLSL takes a decimal number and a file name; GLSL takes two integer expressions. */
static void execute_line(struct preprocessor *state, const struct directive_line *directive)
{
    const struct token *hash = &directive->hash;
    const struct token *operand = macro_expand(state, directive->operands, directive->count, false).items;
    struct open_file *file = get_current_file(state);
    if (operand->kind == TOKEN_END || (state->options->is_hlsl && operand->kind != TOKEN_NUMBER))
        PREPROCESSOR_FAIL(state, hash, "#line needs a line number");
    int64_t number = state->options->is_hlsl ? strtoll(operand->text, nullptr, 10)
                                             : condition_read_integer(state, hash, &operand);
    if (!state->options->is_hlsl && operand->kind != TOKEN_END && operand->kind != TOKEN_STRING)
        file->lines.file_number = (uint32_t)condition_read_integer(state, hash, &operand);
    file->lines.line_shift =
        (int64_t)(uint32_t)number + state->result->line_directive_bias - file->lexer.line - 1;
    file->has_line_directive = true;
    uint32_t key[] = {hash->file, hash->start};
    *map_get_slot(&state->result->line_directives, key, sizeof key) =
        arena_copy(state->arena, &file->lines, sizeof file->lines);
}

static void execute_version(struct preprocessor *state, const struct directive_line *directive)
{
    if (state->started)
        PREPROCESSOR_FAIL(state, &directive->hash, "#version must precede everything but comments");
    state->result->line_directive_bias = token_is_in(directive->operands, "110 120 130 140 150");
}

static void execute_directive(struct preprocessor *state, struct token hash)
{
    struct directive_line directive = read_directive_name(state, hash);
    const struct token *name = &directive.name;
    read_operands(state, &directive);
    if (token_is(name, "define")) {
        execute_define(state, &directive);
    } else if (token_is_in(name, "if ifdef ifndef elif else endif")) {
        while (!enter_branch(state, &directive) && skip_branch(state, &directive))
            read_operands(state, &directive);
    } else if (token_is(name, "undef")) {
        struct symbol *symbol = get_macro_operand(state, &directive);
        symbol->macro = nullptr;
        symbol->is_resolved = true;
    } else if (token_is(name, "include")) {
        execute_include(state, &directive);
    } else if (token_is(name, "extension")) {
        emit_directive(state, &directive);
    } else if (token_is(name, "pragma")) {
        execute_pragma(state, &directive);
    } else if (token_is(name, "line")) {
        execute_line(state, &directive);
    } else if (token_is(name, "error")) {
        PREPROCESSOR_FAIL(state, &hash, "#error %s", print_tokens(state->arena, directive.operands));
    } else if (token_is(name, "version")) {
        execute_version(state, &directive);
    } else if (name->kind == TOKEN_NUMBER && state->options->is_hlsl) {
        /* C preprocessors write #line as `# 12 "file"`. */
        directive.operands = name;
        directive.count = 1;
        execute_line(state, &directive);
    } else if (!token_is_in(name, "# warning")) {
        PREPROCESSOR_FAIL(state, &hash, "unknown directive '#%.*s'", (int)MIN(name->length, 40), name->text);
    }
}

struct token preprocessor_read_token(struct preprocessor *state)
{
    for (;; state->started = true) {
        struct token token = lexer_read_token(&get_current_file(state)->lexer);
        if (token.starts_line && token_is(&token, "#")) {
            execute_directive(state, token);
        } else if (token.kind != TOKEN_END) {
            state->started = true;
            return token;
        } else {
            check_file_end(state);
            if (state->files.count == 1)
                return token;
            state->files.count--;
        }
    }
}

struct preprocessed preprocess_source(struct sources *sources, const struct preprocess_options *options)
{
    struct arena *arena = sources->arena;
    struct preprocessed result = {
        .symbols = {.arena = arena}, .line_directives = {.arena = arena}, .is_hlsl = options->is_hlsl};
    struct preprocessor state = {.arena = arena,
                                 .sources = sources,
                                 .options = options,
                                 .result = &result,
                                 .once_files = {.arena = arena}};
    for (size_t i = 0; i < options->define_count; i++)
        macro_define_option(&state, options->defines[i]);
    push_file(&state, 0);
    struct token token;
    do {
        token = macro_read_token(&state);
        emit_token(&state, &token);
    } while (token.kind != TOKEN_END);
    result.tokens.count--;
    check_size_limits(sources, result.tokens.items, result.symbols.count);
    return result;
}
