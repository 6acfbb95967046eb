#include "driver/frontend/source/resolver.h"

#include "driver/frontend/source/size_limits.h"

/* The preprocessor has not applied its limits to the branches that this build skips. */
enum { MAX_SIZE_FOR_SKIPPED_INCLUDES = 8 << 20 };

struct included_file {
    struct include_guard guard;
    size_t scope;            /* the conditional branch that contains its latest copy, or 0 */
    size_t open_guard_count; /* resolver.open_guard_count while the file is being copied; otherwise 0 */
};

struct source_resolver {
    struct arena *arena;
    const struct preprocessed *unit;
    const struct preprocess_options *options;
    struct text_usage *usage;
    struct sources sources; /* the unit's files, then those that only skipped branches include */
    struct map files;       /* struct included_file, by index */
    struct text text;
    size_t next_inclusion, copy_count, inlined_size;
    /* Each conditional branch is a scope. Scope 1 is the unconditional text. */
    ARRAY(bool) is_scope_open;
    ARRAY(size_t) scope_stack;
    size_t open_guard_count; /* 1 plus the number of guarded files that are being copied */
    bool has_options;
};

/* One copy of a file. */
struct file_copy {
    uint32_t file_index, depth;
    bool is_executed;       /* the preprocessor read this copy */
    bool has_private_guard; /* its outermost condition is true at every first inclusion */
    struct lexer lexer;
    size_t copied_size, conditional_depth;
    struct line_mapping lines;
    token_array directive;
    const struct macro_usage
        *undefined_macro; /* the operand of the previous directive, if that was #ifndef or #undef */
};

static void copy_until(struct source_resolver *resolver, struct file_copy *copy, size_t end)
{
    text_add_with_line_feeds(&resolver->text, copy->lexer.text + copy->copied_size, copy->lexer.text + end);
    copy->copied_size = end;
}

static size_t get_offset(const struct file_copy *copy)
{
    return (size_t)(copy->lexer.cursor - copy->lexer.text);
}

static void start_line(struct text *text)
{
    while (text->size && (text->bytes[text->size - 1] == ' ' || text->bytes[text->size - 1] == '\t'))
        text->bytes[--text->size] = '\0';
    if (text->size && text->bytes[text->size - 1] != '\n')
        text_add(text, "\n");
    if (text->size > 1 && text->bytes[text->size - 2] == '\\')
        text_add(text, "\n");
}

/* Copies the rest of the line if `keeps_line`, or else drops it, and starts a new line. */
static void finish_line(struct source_resolver *resolver, struct file_copy *copy, bool keeps_line)
{
    const char *end = copy->lexer.cursor;
    size_t next_line = get_offset(copy) + (!strncmp(end, "\r\n", 2) ? 2 : *end != '\0');
    if (keeps_line)
        copy_until(resolver, copy, next_line);
    copy->copied_size = next_line;
    start_line(&resolver->text);
}

/* Added lines would shift __LINE__, so the numbering is restored if the shader reads it or __FILE__. */
static void write_line_directive(struct source_resolver *resolver, const struct file_copy *copy,
                                 uint32_t next_line)
{
    if (!resolver->usage->uses_line_macro)
        return;
    int64_t number = next_line + copy->lines.line_shift - resolver->unit->line_directive_bias;
    text_printf(&resolver->text, "#line %lld", (long long)MAX(number, 0));
    if (!resolver->unit->is_hlsl)
        text_printf(&resolver->text, " %lld", (long long)copy->lines.file_number);
    text_add(&resolver->text, "\n");
}

static void visit_token(struct source_resolver *resolver, struct file_copy *copy, const struct token *token)
{
    const char *alias = usage_record_token(resolver->usage, token);
    if (!alias)
        return;
    copy_until(resolver, copy, token->start);
    text_add(&resolver->text, alias);
    copy->copied_size = token->end;
}

static void push_scope(struct source_resolver *resolver)
{
    array_push(resolver->arena, &resolver->scope_stack, resolver->is_scope_open.count);
    array_push(resolver->arena, &resolver->is_scope_open, true);
}

static void pop_scope(struct source_resolver *resolver)
{
    resolver->is_scope_open.items[resolver->scope_stack.items[--resolver->scope_stack.count]] = false;
}

static struct included_file *get_file(struct source_resolver *resolver, uint32_t file_index)
{
    void **slot = map_get_slot(&resolver->files, &file_index, sizeof file_index);
    if (!*slot) {
        struct included_file *file = *slot = arena_new(resolver->arena, struct included_file, 1);
        file->guard = include_guard_find(resolver->arena, resolver->sources.files.items[file_index].text);
    }
    return *slot;
}

/* Returns whether the file has a guard macro that no other file or -D option defines or undefines. */
static bool has_private_guard(struct source_resolver *resolver, uint32_t file_index)
{
    const char *name = get_file(resolver, file_index)->guard.macro;
    const struct macro_usage *macro = name ? map_get(&resolver->usage->macros, name, strlen(name)) : nullptr;
    return name && (!macro || (!macro->is_option && (!macro->owner || macro->owner == file_index + 1)));
}

static void write_file(struct source_resolver *resolver, struct file_copy *copy);

/* Returns false if the file cannot be inlined here, which happens only in a branch that this build skips. */
static bool inline_file(struct source_resolver *resolver, const struct file_copy *includer,
                        uint32_t file_index, bool is_executed)
{
    struct included_file *file = get_file(resolver, file_index);
    bool is_private = has_private_guard(resolver, file_index);
    if (resolver->is_scope_open.items[file->scope] && (is_private || file->guard.has_pragma_once))
        return true;
    /* A cycle of includes ends only at a guard. */
    if (!is_executed && (file->open_guard_count == resolver->open_guard_count || !file->guard.is_balanced ||
                         includer->depth >= LIMIT_INCLUDE_DEPTH || resolver->copy_count > LIMIT_INCLUSIONS ||
                         resolver->inlined_size > MAX_SIZE_FOR_SKIPPED_INCLUDES))
        return false;

    bool needs_guard =
        file->guard.has_pragma_once && !is_private && (file->scope || resolver->scope_stack.count > 1);
    if (needs_guard)
        text_printf(&resolver->text, "#ifndef SHADERHONE_ONCE_%u\n#define SHADERHONE_ONCE_%u\n", file_index,
                    file_index);
    resolver->copy_count++;
    resolver->inlined_size += resolver->sources.files.items[file_index].size;
    write_file(resolver, &(struct file_copy){file_index, includer->depth + 1, is_executed, is_private,
                                             .lines.file_number = includer->lines.file_number});
    start_line(&resolver->text);
    text_add(&resolver->text, needs_guard ? "#endif\n" : "");
    return true;
}

struct file_lookup {
    struct source_resolver *resolver;
    struct raw_file found;
    uint32_t file_index;
};

static void decode_file(void *data)
{
    struct file_lookup *lookup = data;
    lookup->file_index = sources_add_file(&lookup->resolver->sources, &lookup->found);
}

/* Inlines `header_name` in a branch that this build skips. Returns false if there is no such file. */
static bool inline_by_name(struct source_resolver *resolver, const struct file_copy *includer,
                           const char *header_name)
{
    const struct preprocess_options *options = resolver->options;
    const char *name = arena_copy(resolver->arena, header_name + 1, strlen(header_name) - 2);
    struct file_lookup lookup = {.resolver = resolver};
    if (!options->include || !options->include(options->include_data, name,
                                               resolver->sources.files.items[includer->file_index].raw.name,
                                               *header_name == '<', &lookup.found))
        return false;
    if (arena_try(resolver->arena, decode_file, &lookup) ||
        !inline_file(resolver, includer, lookup.file_index, false))
        text_add(&resolver->text, "#error The file of this include directive was not inlined. Run shaderhone "
                                  "again with -D.\n");
    return true;
}

/* Returns the preprocessor's record of the #include at `hash`, or null if it skipped that branch. */
static const struct inclusion *take_inclusion(struct source_resolver *resolver, const struct file_copy *copy,
                                              const struct token *hash)
{
    const struct preprocessed *unit = resolver->unit;
    for (; copy->is_executed && resolver->next_inclusion < unit->inclusions.count;
         resolver->next_inclusion++) {
        const struct inclusion *inclusion = &unit->inclusions.items[resolver->next_inclusion];
        if (inclusion->depth > copy->depth)
            continue;
        if (inclusion->depth < copy->depth || inclusion->start != hash->start)
            break;
        resolver->next_inclusion++;
        return inclusion;
    }
    return nullptr;
}

/* The driver's macros may select among the definitions of `macro` in `#include MACRO`. So each definition
 * sets a selector macro, and each file is inlined under its selector. Returns whether it opened a
 * conditional, whose #else branch the caller writes. */
static bool inline_alternatives(struct source_resolver *resolver, const struct file_copy *copy,
                                const struct macro_usage *macro, const char *executed_name)
{
    bool is_open = false;
    for (size_t i = 0; i < macro->header_names.count; i++) {
        const char *header_name = macro->header_names.items[i];
        if (executed_name && !strcmp(header_name, executed_name))
            continue;
        text_printf(&resolver->text, "#%s defined(SHADERHONE_HEADER_%zu_%s)\n", is_open ? "elif" : "if", i,
                    macro->name);
        is_open = true;
        push_scope(resolver);
        if (!inline_by_name(resolver, copy, header_name))
            text_printf(&resolver->text, "#include %s\n", header_name);
        pop_scope(resolver);
    }
    text_add(&resolver->text, is_open ? "#else\n" : "");
    return is_open;
}

static void write_header_selector(struct source_resolver *resolver, const struct macro_usage *macro,
                                  size_t selected_index)
{
    for (size_t i = 0; i < macro->header_names.count; i++)
        text_printf(&resolver->text, "#%s SHADERHONE_HEADER_%zu_%s\n",
                    i == selected_index ? "define" : "undef", i, macro->name);
}

static void visit_include(struct source_resolver *resolver, struct file_copy *copy, const struct token *hash)
{
    const struct token *operand = copy->directive.items + 1;
    const struct inclusion *inclusion = take_inclusion(resolver, copy, hash);
    resolver->usage->has_include = true;
    copy_until(resolver, copy, hash->start);
    struct text *text = &resolver->text;
    struct text includer_text = *text;
    *text = (struct text){.arena = resolver->arena};

    struct macro_usage *macro =
        operand->kind == TOKEN_NAME ? usage_get_macro(resolver->usage, operand) : nullptr;
    bool has_alternatives = false;
    if (macro) {
        macro->is_include_operand = true;
        has_alternatives =
            inline_alternatives(resolver, copy, macro, inclusion ? inclusion->header_name : nullptr);
    }
    if (has_alternatives)
        push_scope(resolver);
    const char *header_name = get_header_name(resolver->arena, operand);
    bool is_inlined = inclusion || (header_name && inline_by_name(resolver, copy, header_name));
    if (inclusion && (!inclusion->skipped || get_file(resolver, inclusion->file)->guard.has_pragma_once))
        inline_file(resolver, copy, inclusion->file, !inclusion->skipped);
    if (has_alternatives) {
        pop_scope(resolver);
        if (!is_inlined)
            text_printf(text, "#include %s\n", macro->name);
        text_add(text, "#endif\n");
    }

    struct text included_text = *text;
    *text = includer_text;
    if (!is_inlined && !has_alternatives)
        return;
    resolver->usage->has_inlined_file = true;
    /* A comment after the directive stays, above the file. */
    size_t operands_end = copy->directive.items[copy->directive.count - 1].end;
    copy->copied_size = operands_end + strspn(copy->lexer.text + operands_end, " \t");
    finish_line(resolver, copy, copy->copied_size < get_offset(copy));
    if (included_text.size)
        text_printf(text, "%s\n", included_text.bytes);
    write_line_directive(resolver, copy, copy->lexer.line + 1);
}

static void visit_conditional(struct source_resolver *resolver, struct file_copy *copy)
{
    const struct token *name = copy->directive.items;
    bool opens = token_starts_with(name, "if"), closes = token_is(name, "endif");
    if (!opens && !copy->conditional_depth)
        return;
    copy->conditional_depth += opens;
    if (!copy->has_private_guard || copy->conditional_depth > 1) {
        if (!opens)
            pop_scope(resolver);
        if (!closes)
            push_scope(resolver);
    }
    copy->conditional_depth -= closes;
    /* A #line in the previous branch may have been skipped. */
    if (!opens && resolver->usage->uses_line_macro) {
        finish_line(resolver, copy, true);
        write_line_directive(resolver, copy, copy->lexer.line + 1);
    }
}

/* Handles #define and #undef of `macro`, before their tokens are copied. */
static void visit_definition(struct source_resolver *resolver, struct file_copy *copy,
                             const struct token *hash, struct macro_usage *macro)
{
    bool defines = token_is(copy->directive.items, "define");
    bool is_owner = defines && (!macro->owner || macro->owner == copy->file_index + 1);
    macro->owner = is_owner ? copy->file_index + 1 : SHARED_OWNER;
    const char *header_name = defines ? get_header_name(resolver->arena, copy->directive.items + 2) : nullptr;
    size_t header_index = header_name ? usage_add_header_name(resolver->usage, macro, header_name) : SIZE_MAX;
    /* The source overrides a -D macro, and a driver would reject the redefinition. */
    bool overrides_option = defines && macro->is_option && copy->undefined_macro != macro;
    if (!overrides_option && !macro->is_include_operand)
        return;
    copy_until(resolver, copy, hash->start);
    start_line(&resolver->text);
    if (overrides_option)
        text_printf(&resolver->text, "#undef %s\n", macro->alias ? macro->alias : macro->name);
    if (macro->is_include_operand)
        write_header_selector(resolver, macro, header_index);
    write_line_directive(resolver, copy, hash->line);
}

/* Returns whether the current directive only served the inlined includes. A driver might reject it. */
static bool is_obsolete(const struct source_resolver *resolver, const struct file_copy *copy)
{
    const struct token *words = copy->directive.items;
    if (directive_is_pragma_once(&copy->directive))
        return resolver->usage->has_inlined_file;
    return resolver->usage->has_inlined_file && !resolver->usage->needs_include_extension &&
           token_is(words, "extension") &&
           token_is_in(words + 1, "GL_GOOGLE_include_directive GL_ARB_shading_language_include");
}

static void visit_directive(struct source_resolver *resolver, struct file_copy *copy,
                            const struct token *hash)
{
    directive_read_line(&copy->lexer, &copy->directive);
    const struct token *name = copy->directive.items;
    struct macro_usage *macro = token_is_in(name, "define undef ifndef") && name[1].kind == TOKEN_NAME
                                    ? usage_get_macro(resolver->usage, name + 1)
                                    : nullptr;
    if (macro && !token_is(name, "ifndef"))
        visit_definition(resolver, copy, hash, macro);
    copy->undefined_macro = token_is(name, "define") ? nullptr : macro;
    for (size_t i = 1; !token_is_in(name, "extension include") && i < copy->directive.count; i++)
        visit_token(resolver, copy, name + i);

    if (token_is(name, "include")) {
        visit_include(resolver, copy, hash);
    } else if (token_is_in(name, "if ifdef ifndef elif else endif")) {
        visit_conditional(resolver, copy);
    } else if (token_is(name, "line")) {
        resolver->usage->needs_include_extension |= name[copy->directive.count - 1].kind == TOKEN_STRING;
        uint32_t key[] = {hash->file, hash->start};
        const struct line_mapping *lines = map_get(&resolver->unit->line_directives, key, sizeof key);
        copy->lines = lines ? *lines : copy->lines;
    } else if (is_obsolete(resolver, copy)) {
        copy_until(resolver, copy, hash->start);
        copy->copied_size = name[copy->directive.count - 1].end;
    }
}

/* Copies the #version line, which must stay first, and writes the -D macros. */
static void write_prologue(struct source_resolver *resolver, struct file_copy *copy)
{
    struct lexer lookahead = copy->lexer;
    struct token hash = lexer_read_token(&lookahead), name = lexer_read_token(&lookahead);
    bool has_version = token_is(&hash, "#") && token_is(&name, "version");
    bool copies_version = has_version && !copy->copied_size;
    if (has_version) {
        directive_read_line(&lookahead, &copy->directive);
        copy->lexer = lookahead;
    }
    if (copies_version)
        finish_line(resolver, copy, true);
    size_t size = resolver->text.size;
    usage_write_options(&resolver->text, resolver->usage, resolver->options);
    resolver->has_options = resolver->text.size > size;
    write_line_directive(resolver, copy, copy->lexer.line + copies_version);
}

static void write_file(struct source_resolver *resolver, struct file_copy *copy)
{
    struct included_file *file = get_file(resolver, copy->file_index);
    size_t outer_guard_count = file->open_guard_count;
    bool is_guarded = copy->has_private_guard || file->guard.has_pragma_once;
    file->open_guard_count = resolver->open_guard_count += is_guarded;
    file->scope = resolver->scope_stack.items[resolver->scope_stack.count - 1];
    copy->lexer =
        lexer_create(resolver->arena, resolver->sources.files.items[copy->file_index].text, copy->file_index);
    if (copy->depth)
        write_line_directive(resolver, copy, 1);
    else
        write_prologue(resolver, copy);
    for (struct token token; (token = lexer_read_token(&copy->lexer)).kind != TOKEN_END;) {
        if (token.starts_line && token_is(&token, "#"))
            visit_directive(resolver, copy, &token);
        else
            visit_token(resolver, copy, &token);
    }
    copy_until(resolver, copy, get_offset(copy));
    file->open_guard_count = outer_guard_count;
    resolver->open_guard_count -= is_guarded;
}

static struct source_resolver run_pass(const struct lowered *lowered,
                                       const struct preprocess_options *options, struct text_usage *usage,
                                       size_t start)
{
    struct arena *arena = lowered->sources.arena;
    struct source_resolver resolver = {.arena = arena,
                                       .unit = &lowered->unit,
                                       .options = options,
                                       .usage = usage,
                                       .sources.arena = arena,
                                       .files.arena = arena,
                                       .text.arena = arena,
                                       .open_guard_count = 1};
    for (size_t i = 0; i < lowered->sources.files.count; i++)
        array_push(arena, &resolver.sources.files, lowered->sources.files.items[i]);
    array_push(arena, &resolver.is_scope_open, false);
    push_scope(&resolver);
    write_file(&resolver, &(struct file_copy){.is_executed = true, .copied_size = start});
    return resolver;
}

bool resolve_source(struct text *text, const struct lowered *lowered,
                    const struct preprocess_options *options, size_t start)
{
    struct text_usage usage = {.macros = {.arena = text->arena}};
    usage_add_options(&usage, options);
    struct source_resolver resolver = run_pass(lowered, options, &usage, start);
    /* Without a -D macro, an #include, __LINE__ or __FILE__, the second pass would write the same text. */
    if (options->define_count || usage.has_include || usage.uses_line_macro)
        resolver = run_pass(lowered, options, &usage, start);
    start_line(&resolver.text);
    text_add(text, text_get_string(&resolver.text));
    return resolver.has_options || usage.has_inlined_file;
}
