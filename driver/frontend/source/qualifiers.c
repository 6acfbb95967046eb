#include "driver/frontend/source/qualifiers.h"

#include "driver/frontend/source/instructions.h"

typedef ARRAY(uint32_t) word_array;

static bool is_invariant_pragma(struct arena *arena, const struct token *token)
{
    static const char *const expected[] = {"#", "pragma", "STDGL", "invariant", "(", "all", ")"};
    if (token->kind != TOKEN_DIRECTIVE)
        return false;
    token_array words = lex_text(arena, arena_copy(arena, token->text, token->length), false);
    bool matches = words.count == COUNT_OF(expected);
    for (size_t i = 0; matches && i < words.count; i++)
        matches = token_is(&words.items[i], expected[i]);
    return matches;
}

/* Adds to `names` what the declaration after `qualifier` declares. If `is_parameter`, a comma ends it. */
static void add_declared_names(struct map *names, const struct token *qualifier, bool is_parameter)
{
    bool in_declarator = true;
    for (const struct token *token = qualifier + 1; token->kind != TOKEN_END; token++) {
        if (token_is_in(token, "; )") || (is_parameter && token_is(token, ",")) ||
            (token_is(token, "{") && !in_declarator && !token_is(token - 1, "=")))
            return;
        if (in_declarator && token->symbol && !token_is(token, "layout") &&
            token_is_in(token + 1, "; , = [ ( ) :")) {
            *map_get_slot(names, token->text, token->length) = names;
            /* In `float[2] a`, this name was the type. */
            in_declarator = token_is(token + 1, "[") && token_find_closing(token + 1)[1].symbol;
        }
        in_declarator |= token_is(token, ",");
        if (token_get_nesting(token) > 0)
            token = token_find_closing(token);
    }
}

/* glslang appends the parameter types to a function's name, and prefixes the HLSL entry point with '@'. */
static bool has_name(const struct map *names, const uint32_t *string)
{
    const char *name = (const char *)string;
    name += *name == '@';
    return map_get(names, name, strcspn(name, "("));
}

static void add_decoration(struct arena *arena, word_array *words, SpvOp opcode, const uint32_t *target,
                           size_t target_count, SpvDecoration decoration)
{
    array_push(arena, words, (uint32_t)(target_count + 2) << SpvWordCountShift | opcode);
    for (size_t i = 0; i < target_count; i++)
        array_push(arena, words, target[i]);
    array_push(arena, words, decoration);
}

static void insert_decorations(struct lowered *lowered, const word_array *decorations)
{
    const uint32_t *first_type = lowered->words + HEADER_WORDS;
    while (spirv_get_opcode(first_type) != SpvOpTypeVoid && spirv_get_opcode(first_type) != SpvOpLine &&
           spirv_get_opcode(first_type) != SpvOpDecorate)
        first_type += spirv_get_size(first_type);
    size_t prefix_count = (size_t)(first_type - lowered->words);
    uint32_t *words = arena_new(lowered->sources.arena, uint32_t, lowered->word_count + decorations->count);
    uint32_t *end = mempcpy(words, lowered->words, prefix_count * sizeof *words);
    end = mempcpy(end, decorations->items, decorations->count * sizeof *words);
    memcpy(end, first_type, (lowered->word_count - prefix_count) * sizeof *words);
    lowered->words = words;
    lowered->word_count += decorations->count;
}

void restore_qualifiers(struct lowered *lowered)
{
    struct arena *arena = lowered->sources.arena;
    struct map precise_names = {.arena = arena};
    bool all_invariant = false;
    int bracket_depth = 0, parameter_depth = -1;
    array_each (token, &lowered->unit.tokens) {
        if (token_is(token, "(") && !bracket_depth)
            parameter_depth = 1;
        bracket_depth += token_get_nesting(token);
        parameter_depth = bracket_depth ? parameter_depth : -1;
        /* Under Vulkan's rules, glslang applies the pragma itself. */
        all_invariant |= lowered->dialect.api != API_VULKAN && is_invariant_pragma(arena, token);
        if (token_is(token, "precise") && token[1].symbol)
            add_declared_names(&precise_names, token, bracket_depth == parameter_depth);
    }
    if (!all_invariant && !precise_names.count)
        return;

    word_array decorations = {};
    each_instruction (at, lowered->words, lowered->word_count) {
        if (spirv_get_opcode(at) == SpvOpName && has_name(&precise_names, at + 2))
            add_decoration(arena, &decorations, SpvOpDecorate, at + 1, 1, SpvDecorationNoContraction);
        else if (spirv_get_opcode(at) == SpvOpMemberName && has_name(&precise_names, at + 3))
            add_decoration(arena, &decorations, SpvOpMemberDecorate, at + 1, 2, SpvDecorationNoContraction);
        else if (spirv_get_opcode(at) == SpvOpVariable && at[3] == SpvStorageClassOutput && all_invariant)
            add_decoration(arena, &decorations, SpvOpDecorate, at + 2, 1, SpvDecorationInvariant);
    }
    if (decorations.count)
        insert_decorations(lowered, &decorations);
}
