#include "driver/replay/label.h"

#include "driver/frontend/source/instructions.h"
#include "driver/frontend/source/preprocess.h"
#include "driver/support/collections.h"
#include "driver/support/names.h"
#include "passes/support/text.h"

enum { MAX_NAME_COUNT = 3, MAX_LABEL_LENGTH = 60 };

struct label_scanner {
    struct arena *arena;
    const struct replay_source *source;
    string_array titles, types, samplers, uniforms;
};

static void add_name(struct arena *arena, string_array *names, const char *text, size_t length)
{
    const char *name = arena_copy(arena, text, length);
    array_each (other, names)
        if (!strcmp(*other, name))
            return;
    if (*name)
        array_push(arena, names, name);
}

static void add_file_title(struct label_scanner *scanner, const char *path)
{
    const char *name = path_get_file_name(path), *backslash = strrchr(name, '\\');
    name = backslash ? backslash + 1 : name;
    if (!scanner->titles.count)
        add_name(scanner->arena, &scanner->titles, name, strlen(name));
}

/* Finds `#define SHADER_NAME TEXT`, `#define SHADER_TYPE TEXT` and `#line N "FILE"`. */
static void scan_directives(struct label_scanner *scanner)
{
    token_array tokens = lex_text(scanner->arena, scanner->source->data, false);
    for (const struct token *token = tokens.items; token + 3 < tokens.items + tokens.count; token++) {
        if (!token->starts_line || !token_is(token, "#") || token[3].starts_line)
            continue;
        if (token_is(token + 1, "define") && token_is_in(token + 2, "SHADER_NAME SHADER_TYPE")) {
            const struct token *last = token + 3;
            while (last[1].kind != TOKEN_END && !last[1].starts_line)
                last++;
            add_name(scanner->arena, token_is(token + 2, "SHADER_NAME") ? &scanner->titles : &scanner->types,
                     scanner->source->data + token[3].start, last->end - token[3].start);
        } else if (token_is(token + 1, "line") && token[3].kind == TOKEN_STRING && token[3].length > 2) {
            add_file_title(scanner, arena_copy(scanner->arena, token[3].text + 1, token[3].length - 2));
        }
    }
}

/* Finds the blocks, and the uniforms that the active code mentions outside their declarations. */
static void scan_uniforms(void *data)
{
    struct label_scanner *scanner = data;
    struct sources sources = {.arena = scanner->arena};
    sources_add_file(&sources, &(struct raw_file){"", scanner->source->data, scanner->source->size});
    struct preprocessed unit = preprocess_source(&sources, &(struct preprocess_options){});
    unsigned *use_counts = arena_new(scanner->arena, unsigned, unit.symbols.count);
    array_each (token, &unit.tokens)
        if (token->symbol)
            use_counts[token->symbol->index]++;
    array_each (token, &unit.tokens) {
        if (!token_is(token, "uniform"))
            continue;
        const struct token *name = token;
        bool is_sampler = false;
        for (; name[1].kind == TOKEN_NAME; name++)
            is_sampler |= memmem(name->text, name->length, "sampler", strlen("sampler")) != nullptr;
        if (name != token && name->symbol && (use_counts[name->symbol->index] > 1 || token_is(name + 1, "{")))
            add_name(scanner->arena, is_sampler ? &scanner->samplers : &scanner->uniforms, name->text,
                     name->length);
    }
}

static const char *read_spirv_string(struct arena *arena, const uint32_t *instruction, size_t first_word)
{
    return arena_copy(arena, instruction + first_word, 4 * (spirv_get_size(instruction) - first_word));
}

static void scan_spirv(struct label_scanner *scanner)
{
    struct arena *arena = scanner->arena;
    const uint32_t *words = arena_copy(arena, scanner->source->data, scanner->source->size);
    size_t word_count = scanner->source->size / 4;
    struct map names = {.arena = arena};
    if (word_count < HEADER_WORDS)
        return;
    each_instruction (at, words, word_count) {
        size_t size = spirv_get_size(at);
        SpvOp opcode = spirv_get_opcode(at);
        if (!size || size > (size_t)(words + word_count - at) || opcode == SpvOpFunction)
            return;
        if ((opcode == SpvOpString || opcode == SpvOpName) && size > 2)
            *map_get_slot(&names, at + 1, sizeof *at) = (void *)read_spirv_string(arena, at, 2);
        const char *name =
            size < 4 ? nullptr : map_get(&names, at + (opcode == SpvOpSource ? 3 : 2), sizeof *at);
        if (name && opcode == SpvOpSource)
            add_file_title(scanner, name);
        else if (name && opcode == SpvOpVariable && at[3] == SpvStorageClassUniformConstant)
            add_name(arena, &scanner->samplers, name, strlen(name));
        else if (name && opcode == SpvOpVariable &&
                 (at[3] == SpvStorageClassUniform || at[3] == SpvStorageClassPushConstant ||
                  at[3] == SpvStorageClassStorageBuffer))
            add_name(arena, &scanner->uniforms, name, strlen(name));
    }
}

static void scan_program(struct label_scanner *scanner, const struct replay_program *program)
{
    /* The last stage says most about what a program is for. */
    for (int stage = STAGE_COUNT - 1; stage >= 0 && !scanner->titles.count; stage--) {
        scanner->source = &program->sources[stage];
        if (scanner->source->data && program->is_spirv)
            scan_spirv(scanner);
        else if (scanner->source->data)
            scan_directives(scanner);
        /* A source that the preprocessor rejects only has no label. */
        if (scanner->source->data && !program->is_spirv && !scanner->titles.count)
            arena_try(scanner->arena, scan_uniforms, scanner);
    }
}

const char *replay_make_label(struct arena *arena, const struct replay_program *program)
{
    struct label_scanner scanner = {.arena = arena};
    scan_program(&scanner, program);
    string_array names = scanner.titles;
    if (!names.count) {
        names = scanner.samplers;
        array_each (name, &scanner.uniforms)
            array_push(arena, &names, *name);
    }
    struct text label = {.arena = arena};
    /* Many programs share a type, so it only replaces a missing title as a prefix. */
    if (!scanner.titles.count && scanner.types.count)
        text_printf(&label, "%s%s", scanner.types.items[0], names.count ? ": " : "");
    for (size_t i = 0; i < MIN(names.count, MAX_NAME_COUNT); i++)
        text_printf(&label, "%s%s", i ? ", " : "", names.items[i]);
    return arena_copy(arena, text_get_string(&label), MIN(label.size, MAX_LABEL_LENGTH));
}
