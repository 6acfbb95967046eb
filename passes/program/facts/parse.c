/* Reads the lines of a facts file or a pragma into statements. */
#include "passes/program/facts/statement.h"
#include "passes/support/text.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FACTS_VERSION = 1, MAX_ERRORS = 20, MAX_TEXTURE_SIZE = 1 << 27, ALL_STAGES = (1 << STAGE_COUNT) - 1 };

const char *const fact_subject_words[FACT_SUBJECT_COUNT] = {"uniform", "attribute", "varying", "texture",
                                                            "target"};

/* clang-format off */
static const struct texel_format formats[] = {
    {"r8", TEXEL_UNORM, 1, .bits = 8},             {"rg8", TEXEL_UNORM, 2, .bits = 8},
    {"rgb8", TEXEL_UNORM, 3, .bits = 8},           {"rgba8", TEXEL_UNORM, 4, .bits = 8},
    {"srgb8", TEXEL_UNORM, 3, 8, .srgb = true},    {"srgba8", TEXEL_UNORM, 4, 8, .srgb = true},
    {"rgb565", TEXEL_UNORM, 3, .bits = 6},         {"rgba4", TEXEL_UNORM, 4, .bits = 4},
    {"rgb10a2", TEXEL_UNORM, 4, .bits = 10},       {"r16", TEXEL_UNORM, 1, .bits = 16},
    {"rg16", TEXEL_UNORM, 2, .bits = 16},          {"rgba16", TEXEL_UNORM, 4, .bits = 16},
    {"depth16", TEXEL_UNORM, 1, 16, .depth = true},{"depth24", TEXEL_UNORM, 1, 24, .depth = true},
    {"r8_snorm", TEXEL_SNORM, 1, .bits = 8},       {"rg8_snorm", TEXEL_SNORM, 2, .bits = 8},
    {"rgba8_snorm", TEXEL_SNORM, 4, .bits = 8},    {"r16_snorm", TEXEL_SNORM, 1, .bits = 16},
    {"rg16_snorm", TEXEL_SNORM, 2, .bits = 16},    {"rgba16_snorm", TEXEL_SNORM, 4, .bits = 16},
    {"r16f", TEXEL_FLOAT, 1, .bits = 16},          {"rg16f", TEXEL_FLOAT, 2, .bits = 16},
    {"rgb16f", TEXEL_FLOAT, 3, .bits = 16},        {"rgba16f", TEXEL_FLOAT, 4, .bits = 16},
    {"r32f", TEXEL_FLOAT, 1, .bits = 32},          {"rg32f", TEXEL_FLOAT, 2, .bits = 32},
    {"rgb32f", TEXEL_FLOAT, 3, .bits = 32},        {"rgba32f", TEXEL_FLOAT, 4, .bits = 32},
    {"depth32f", TEXEL_FLOAT, 1, 32, .depth = true},{"r11g11b10f", TEXEL_UNSIGNED_FLOAT, 3, .bits = 11},
};
/* clang-format on */

struct fact_parser {
    struct facts *facts;
    struct fact_line line;
    struct fact_statement *statement;
    const struct fact_property *property;
    ARRAY(const char *) words;
    size_t index;
};

struct fact_property {
    const char *word;
    unsigned subjects;
    bool (*parse)(struct fact_parser *parser);
    const char *expects;
    size_t flag; /* the offset of a bool in the statement */
    enum fact_measure measure;
    int axis;
};

bool facts_add_error(struct facts *facts, const struct fact_line *line, const char *message)
{
    array_push(facts->arena, &facts->errors, (struct fact_error){line->file, line->line, message});
    return false;
}

#define PARSE_ERROR(parser, ...) \
    facts_add_error((parser)->facts, &(parser)->line, arena_printf((parser)->facts->arena, __VA_ARGS__))

static const char *peek_word(const struct fact_parser *parser)
{
    return parser->index < parser->words.count ? parser->words.items[parser->index] : "";
}

static bool accept_word(struct fact_parser *parser, const char *word)
{
    bool found = strcmp(peek_word(parser), word) == 0;
    parser->index += found;
    return found;
}

/* Consumes the next word and returns 1 plus its index in `choices`, or returns 0. */
static int accept_choice(struct fact_parser *parser, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (accept_word(parser, choices[i]))
            return (int)i + 1;
    return 0;
}

#define ACCEPT_ONE_OF(parser, ...) \
    accept_choice(parser, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* Also accepts the suffixes `f` and `u` of shader literals. */
static bool accept_number(struct fact_parser *parser, double *number)
{
    int boolean = ACCEPT_ONE_OF(parser, "false", "true");
    if (boolean) {
        *number = boolean - 1;
        return true;
    }
    const char *word = peek_word(parser);
    char *end;
    locale_t c_locale = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!c_locale)
        arena_fail(parser->facts->arena, "out of memory");
    *number = strtod_l(word, &end, c_locale);
    freelocale(c_locale);
    if (end == word || isnan(*number) || (*end && (end[1] || !strchr("fu", *end))))
        return false;
    parser->index++;
    return true;
}

static const char *accept_names(struct fact_parser *parser)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.[]*,@$";
    const char *names = peek_word(parser);
    size_t size = strlen(names);
    if (!size || strspn(names, allowed) != size || names[size - 1] == ',')
        return nullptr;
    parser->index++;
    return names;
}

static bool parse_flag(struct fact_parser *parser)
{
    *(bool *)((char *)parser->statement + parser->property->flag) = true;
    return true;
}

static bool parse_constant(struct fact_parser *parser)
{
    parser->statement->constants.count = 0;
    for (double number; accept_number(parser, &number);) {
        if (fabs(number) > FLT_MAX)
            return false;
        array_push(parser->facts->arena, &parser->statement->constants, number);
    }
    return parser->statement->constants.count > 0;
}

static bool parse_range(struct fact_parser *parser)
{
    struct fact_statement *statement = parser->statement;
    statement->has_range = true;
    return accept_number(parser, &statement->low) && accept_number(parser, &statement->high) &&
           statement->low <= statement->high && statement->low < INFINITY && statement->high > -INFINITY;
}

static bool parse_measure(struct fact_parser *parser)
{
    const char *textures = accept_names(parser);
    parser->statement->measures[parser->property->measure].textures = textures;
    parser->statement->measures[parser->property->measure].axis = parser->property->axis;
    return textures != nullptr;
}

static bool parse_format(struct fact_parser *parser)
{
    const struct texel_format **format = &parser->statement->common.format;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (accept_word(parser, formats[i].name))
            return (*format = &formats[i]);
    return false;
}

static bool parse_size(struct fact_parser *parser)
{
    unsigned axes = 0;
    for (double size; axes < 3 && accept_number(parser, &size); axes++) {
        if (size < 1 || size > MAX_TEXTURE_SIZE || size != floor(size))
            return false;
        parser->statement->common.size[axes] = (unsigned)size;
    }
    return axes >= 2;
}

static bool parse_filter(struct fact_parser *parser)
{
    return (parser->statement->common.filter = ACCEPT_ONE_OF(parser, "nearest", "linear"));
}

static bool parse_wrap(struct fact_parser *parser)
{
    return (parser->statement->common.wrap = ACCEPT_ONE_OF(parser, "clamp", "repeat", "mirror", "border"));
}

enum {
    UNIFORM = 1 << FACT_UNIFORM,
    ATTRIBUTE = 1 << FACT_ATTRIBUTE,
    VARYING = 1 << FACT_VARYING,
    TEXTURE = 1 << FACT_TEXTURE,
    TARGET = 1 << FACT_TARGET,
    NUMERIC = UNIFORM | ATTRIBUTE | VARYING,
};
#define FLAG(field) parse_flag, .flag = offsetof(struct fact_statement, field)
#define MEASURE(which, on) parse_measure, "the name of a texture", .measure = MEASURE_##which, .axis = on

static const struct fact_property properties[] = {
    {"constant", UNIFORM, parse_constant, .expects = "numbers that a float can hold"},
    {"range", NUMERIC | TEXTURE, parse_range, .expects = "two numbers, the lower one first"},
    {"unit", NUMERIC, FLAG(unit)},
    {"axis", UNIFORM, FLAG(axis)},
    {"per-instance", ATTRIBUTE, FLAG(common.per_instance)},
    {"size-of", UNIFORM, MEASURE(SIZE, EACH_AXIS)},
    {"width-of", UNIFORM, MEASURE(SIZE, 0)},
    {"height-of", UNIFORM, MEASURE(SIZE, 1)},
    {"texel-size-of", UNIFORM, MEASURE(TEXEL_SIZE, EACH_AXIS)},
    {"texel-width-of", UNIFORM, MEASURE(TEXEL_SIZE, 0)},
    {"texel-height-of", UNIFORM, MEASURE(TEXEL_SIZE, 1)},
    {"texel-step-of", UNIFORM, MEASURE(TEXEL_STEP, EACH_AXIS)},
    {"texel-centres-of", VARYING, MEASURE(TEXEL_CENTER, EACH_AXIS)},
    {"texel-centers-of", VARYING, MEASURE(TEXEL_CENTER, EACH_AXIS)},
    {"format", TEXTURE | TARGET, parse_format,
     .expects = "a format, such as rgba8, srgba8, rgba16f or depth24"},
    {"size", TEXTURE | TARGET, parse_size, .expects = "a width and a height in texels"},
    {"filter", TEXTURE, parse_filter, .expects = "nearest or linear"},
    {"wrap", TEXTURE, parse_wrap, .expects = "clamp, repeat, mirror or border"},
    {"single-level", TEXTURE, FLAG(common.single_level)},
    {"bound", TEXTURE, FLAG(common.always_bound)},
    {"centred", TEXTURE, FLAG(common.centered)},
    {"centered", TEXTURE, FLAG(common.centered)},
    {"in-bounds", TEXTURE, FLAG(common.in_bounds)},
    {"unblended", TARGET, FLAG(common.unblended)},
    {"unknown", NUMERIC | TEXTURE | TARGET, FLAG(resets)},
};

static bool parse_property(struct fact_parser *parser)
{
    enum fact_subject subject = parser->statement->subject;
    struct text choices = {.arena = parser->facts->arena};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        const struct fact_property *property = parser->property = &properties[i];
        if (!(property->subjects & 1u << subject))
            continue;
        if (accept_word(parser, property->word))
            return property->parse(parser) ||
                   PARSE_ERROR(parser, "`%s` needs %s", property->word, property->expects);
        text_printf(&choices, "%s%s", choices.size ? ", " : "", property->word);
    }
    return PARSE_ERROR(
        parser, "expected a property of the %s, not `%.60s`; it may have: %s", fact_subject_words[subject],
        *peek_word(parser) ? peek_word(parser) : "the end of the line", text_get_string(&choices));
}

static bool parse_statement(struct fact_parser *parser)
{
    int subject = accept_word(parser, "sampler")
                      ? FACT_TEXTURE
                      : accept_choice(parser, fact_subject_words, FACT_SUBJECT_COUNT) - 1;
    if (subject < 0)
        return PARSE_ERROR(
            parser, "a fact starts with uniform, attribute, varying, texture, sampler or target, not `%.60s`",
            peek_word(parser));
    parser->line.statement = parser->statement = arena_new(parser->facts->arena, struct fact_statement, 1);
    parser->statement->subject = (enum fact_subject)subject;
    parser->statement->names = accept_names(parser);
    if (!parser->statement->names)
        return PARSE_ERROR(parser, "expected names such as `color,lights[*].power`, without spaces");
    do {
        if (!parse_property(parser))
            return false;
    } while (*peek_word(parser));
    array_push(parser->facts->arena, &parser->facts->lines, parser->line);
    return true;
}

/* Splits `text` into parser->words, without its comment. Returns false for an invalid byte. */
static bool split_words(struct fact_parser *parser, const char *text)
{
    struct text joined = {.arena = parser->facts->arena};
    size_t size = strcspn(text, "#");
    const char *slashes = memmem(text, size, "//", 2);
    char *rest = arena_copy(joined.arena, text, slashes ? (size_t)(slashes - text) : size);
    for (const unsigned char *byte = (unsigned char *)rest; *byte; byte++)
        if ((*byte < ' ' && *byte != '\t') || *byte >= 0x7f)
            return PARSE_ERROR(parser, "byte 0x%02x is allowed only in a comment", *byte);
    parser->words.count = parser->index = 0;
    for (const char *word; (word = strsep(&rest, " \t"));) {
        if (!*word)
            continue;
        array_push(joined.arena, &parser->words, word);
        text_printf(&joined, "%s%s", joined.size ? " " : "", word);
    }
    parser->line.text = text_get_string(&joined);
    return true;
}

static bool parse_version(struct fact_parser *parser, bool is_first)
{
    double version;
    if (!is_first || !accept_number(parser, &version) || *peek_word(parser))
        return PARSE_ERROR(parser, "`version` takes one number, and comes before all facts");
    return version == FACTS_VERSION ||
           PARSE_ERROR(parser, "this release reads facts of version %d, not %g", FACTS_VERSION, version);
}

static bool is_space(char character)
{
    return character == ' ' || character == '\t';
}

/* Cuts the stems out of a `program` line and returns them, or null for another line. A stem may contain any
 * character, so `#` starts a comment only after a space and outside quotes. */
static const char *find_program_stems(char *line)
{
    line += strspn(line, " \t");
    size_t keyword_size = strlen("program");
    if (strncmp(line, "program", keyword_size) != 0 || (line[keyword_size] && !is_space(line[keyword_size])))
        return nullptr;
    char *stems = line + keyword_size + strspn(line + keyword_size, " \t"), *end = stems;
    for (bool is_quoted = false; *end; end++) {
        if (*end == '"' && (is_quoted || end == stems || strchr(",\"", end[-1])))
            is_quoted = !is_quoted;
        if (!is_quoted && ((*end == '#' && is_space(end[-1])) || !strncmp(end, "//", 2)))
            break;
    }
    while (end > stems && is_space(end[-1]))
        end--;
    *end = '\0';
    return stems;
}

/* Removes and returns the quoted stem at the start of `stems`, or null if it is unclosed. `""` is a quote. */
static const char *take_quoted_stem(struct arena *arena, const char **stems)
{
    struct text stem = {.arena = arena};
    for (const char *index = *stems + 1; *index; index++) {
        if (index[0] == '"' && index[1] != '"') {
            *stems = index + 1;
            return text_get_string(&stem);
        }
        index += *index == '"';
        text_add_bytes(&stem, index, 1);
    }
    return nullptr;
}

static void parse_program(struct fact_parser *parser, const char *stems)
{
    struct facts *facts = parser->facts;
    parser->line.text = arena_printf(facts->arena, "program %s", stems);
    bool is_matched = !strcmp(stems, facts->program);
    if (!*stems)
        PARSE_ERROR(parser, "`program` needs file stems, such as `blur*,bloom`");
    for (bool is_valid = true; *stems && is_valid; stems += *stems == ',') {
        if (*stems == '"') {
            const char *stem = take_quoted_stem(facts->arena, &stems);
            if (!stem || (*stems && *stems != ','))
                is_valid = PARSE_ERROR(
                    parser,
                    "a stem in quotes needs a closing quote, and then a comma or the end of the line");
            is_matched |= stem && !strcmp(stem, facts->program);
            continue;
        }
        size_t size = strcspn(stems, ",");
        if (size && (is_space(*stems) || is_space(stems[size - 1])))
            is_valid = PARSE_ERROR(
                parser, "separate stems by commas without spaces, and put a stem with a comma in quotes");
        is_matched |= match_name(arena_copy(facts->arena, stems, size), facts->program);
        stems += size;
    }
    parser->line.stages = is_matched ? ALL_STAGES : 0;
    array_push(
        facts->arena, &facts->program_lines,
        (struct fact_line){parser->line.file, parser->line.line, parser->line.text, .matched = is_matched});
}

struct facts *facts_create(struct arena *arena, const char *program)
{
    struct facts *facts = arena_new(arena, struct facts, 1);
    *facts = (struct facts){arena, program ? arena_copy(arena, program, strlen(program)) : "",
                            .cache = arena_new(arena, struct map, 1)};
    facts->cache->arena = arena;
    return facts;
}

bool facts_add_file(struct facts *facts, const char *file, const char *text, size_t size)
{
    size_t errors = facts->errors.count;
    struct fact_parser parser = {
        .facts = facts, .line = {.file = arena_copy(facts->arena, file, strlen(file)), .stages = ALL_STAGES}};
    if (size && memchr(text, '\0', size)) {
        parser.line.line = 1;
        return PARSE_ERROR(&parser, "the file holds zero bytes, as UTF-16 does; save it as UTF-8");
    }
    bool is_first = true;
    const char *rest = arena_copy(facts->arena, text, size);
    rest += strncmp(rest, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (*rest && facts->errors.count - errors < MAX_ERRORS) {
        char *line = arena_copy(facts->arena, rest, strcspn(rest, "\r\n"));
        rest += strlen(line);
        rest += *rest == '\r';
        rest += *rest == '\n';
        parser.line.line++;
        const char *stems = find_program_stems(line);
        if (!stems && !(split_words(&parser, line) && parser.words.count))
            continue;
        if (stems)
            parse_program(&parser, stems);
        else if (!accept_word(&parser, "version"))
            parse_statement(&parser);
        else if (!parse_version(&parser, is_first))
            break;
        is_first = false;
    }
    return facts->errors.count == errors;
}

bool facts_add_pragma(struct facts *facts, enum stage stage, const char *file, uint32_t line,
                      const char *text)
{
    struct fact_parser parser = {.facts = facts,
                                 .line = {arena_copy(facts->arena, file, strlen(file)), line,
                                          .is_pragma = true, .stages = 1u << stage}};
    return split_words(&parser, text) && parse_statement(&parser);
}
