/* Generates random expressions from templates that favor the patterns which the passes rewrite. */
#include "tests/random/generator.h"

#include "driver/render/scene.h"

enum template_requirement {
    NEEDS_NOTHING,
    NEEDS_MODERN,
    NEEDS_DERIVATIVES,
    NEEDS_EXPLICIT_LOD,
    STAYS_AFFINE
};

/* `results` lists the type letters that a template can produce. Its `text` has these placeholders:
 *   $ and a type letter  an operand of that type
 *   $T                   an operand of the result type
 *   $V, $W               vectors of one random size
 *   $P, $p               a positive $T, a positive float
 *   $U, $u               a uniform $T, a uniform float
 *   $c                   a literal
 *   $=                   the previous operand again
 *   @                    the name of the result type
 *   #                    the name of the texture function */
static const struct expression_template {
    const char *results, *text;
    enum template_requirement requirement;
} templates[] = {
    {"f234", "($T + $T)", STAYS_AFFINE},
    {"f234", "($T - $U)", STAYS_AFFINE},
    {"f234", "($T * $u)", STAYS_AFFINE},
    {"f234", "($U * $T + $U)", STAYS_AFFINE},
    {"f234", "($T * $c + $c)", STAYS_AFFINE},
    {"f234", "(-$T)", STAYS_AFFINE},
    {"f234", "($T * $T)", 0},
    {"f234", "($T * $=)", 0},
    {"f234", "($f * $T * $f)", 0},
    {"f234", "($u * $T * $U * $c)", 0},
    {"f234", "($T * $f + $= * $T)", 0},
    {"f234", "($T * $u - $= * $T + $U)", 0},
    {"f234", "($T - $T)", 0},
    {"f234", "(1.0 - $T)", 0},
    {"f234", "($T / $P)", 0},
    {"f234", "($T / $p / $p)", 0},
    {"f234", "($T / $p + $T)", 0},
    {"f234", "(1.0 / $P)", 0},
    {"f234", "($T / 3.0)", 0},
    {"f234", "abs($T)", 0},
    {"f234", "sign($T)", 0},
    {"f234", "floor($T * 1.37 + 0.11)", 0},
    {"f234", "fract($T * 0.93 + 0.17)", 0},
    {"f234", "mod($T + 0.13, 0.71)", 0},
    {"f234", "min($T, $T)", 0},
    {"f234", "max($T, 0.0)", 0},
    {"f234", "max($T, $f)", 0},
    {"f234", "clamp($T, 0.0, 1.0)", 0},
    {"f234", "clamp($T, -0.5, 2.0)", 0},
    {"f234", "mix($T, $T, clamp($f, -1.0, 2.0))", 0},
    {"f234", "mix($U, $U, clamp($T, 0.0, 1.0))", 0},
    {"f234", "step(0.43, $T)", 0},
    {"f234", "smoothstep(0.1, 0.9, $T)", 0},
    {"f234", "smoothstep(-$p, $p, $T)", 0},
    {"f234", "sqrt($P)", 0},
    {"f234", "inversesqrt($P)", 0},
    {"f234", "(1.0 / sqrt($P))", 0},
    {"f234", "pow($P, @(2.0))", 0},
    {"f234", "pow($P, @($c))", 0},
    {"f234", "pow($P, clamp($T, -2.0, 3.0))", 0},
    {"f234", "exp(clamp($T, -4.0, 2.0))", 0},
    {"f234", "(exp2(-abs($T)) * exp(-abs($T)))", 0},
    {"f234", "log($P)", 0},
    {"f234", "(log2($P) - log2($P))", 0},
    {"f234", "sin($T)", 0},
    {"f234", "cos(clamp($T, -9.0, 9.0) * 3.0)", 0},
    {"f234", "atan($T)", 0},
    {"f234", "acos(clamp($T, -0.9, 0.9))", 0},
    {"f234", "sin(acos(clamp($T, -0.9, 0.9)))", 0},
    {"f234", "atan($T, $P)", 0},
    {"f234", "tan(clamp($T, -1.0, 1.0))", 0},
    {"f234", "radians($T * 40.0)", STAYS_AFFINE},
    {"f234", "ceil($T * 1.37 + 0.11)", 0},
    {"f234", "min(max($T, 0.0), 1.0)", 0},
    {"f234", "pow(clamp($T, 0.0, 1.0), @(5.0))", 0},
    {"f234", "pow(pow($P, @(2.2)), @(0.45))", 0},
    {"f234", "pow(@($p), clamp($T, -2.0, 2.0))", 0},
    {"f234", "exp(log($P) * $c)", 0},
    {"f234", "exp(-$p * $P)", 0},
    {"f234", "(sqrt($P) * sqrt($P))", 0},
    {"f234", "($P / ($= + 1.0))", 0},
    {"f234", "($T * ($= * ($= * $c + $c) + $u))", 0},
    {"f234", "mix($T, $T, $u)", 0},
    {"f234", "mix($T, $T, step(0.43, $f))", 0},
    {"f234", "(max($f - 0.5, 0.0) * sin($T) * sqrt($P) * atan($T))", 0},
    {"f234", "($T + smoothstep(0.4, 0.9, $f) * atan($T) * log($P))", 0},
    {"f234", "($b ? $T : $T)", 0},
    {"f234", "($b ? $T * $u : $T * $u)", 0},
    {"f234", "@($f)", STAYS_AFFINE},
    {"f234", "dFdx($T)", NEEDS_DERIVATIVES},
    {"234", "normalize($P)", 0},
    {"234", "normalize($T + 0.37)", 0},
    {"234", "reflect($T, normalize($P))", 0},
    {"234", "refract(normalize($P), normalize($P), 0.7)", 0},
    {"234", "faceforward($T, $P, $P)", 0},
    {"234", "normalize($P * $p)", 0},
    {"234", "($P / length($=))", 0},
    {"234", "(normalize($P) / (1.0 + length($=)))", 0},
    {"234", "mix($T, $T, lessThan($T, @(0.47)))", NEEDS_MODERN},
    {"f", "dot($V, $W)", 0},
    {"f", "pow(max(dot(normalize($V + 0.21), normalize($W + 0.33)), 0.0), 16.0)", 0},
    {"f", "clamp(1.0 - length($V) / $p, 0.0, 1.0)", 0},
    {"f", "$4[$i & 3]", NEEDS_MODERN},
    {"f", "table[$i & 3]", NEEDS_MODERN},
    {"f", "$3[clamp($i, 0, 2)]", NEEDS_MODERN},
    {"f", "$A[clamp($i, 0, 2)]", NEEDS_MODERN},
    {"f", "$A[1]", 0},
    {"3", "$m[clamp($i, 0, 2)]", NEEDS_MODERN},
    {"f234", "($T / max($f, 1e-20))", 0},
    {"f234", "($T / (abs($T) + 1e-30) / max($f, 1e-20))", 0},
    {"f234", "(($U - $T) / $P * (($u - $f) / $p))", 0},
    {"f234", "($T / (pow(clamp($f, 0.0, 1.0), 48.0) + 1e-30))", 0},
    {"f234", "min($T * $u, 1e20)", 0},
    {"f234", "((($U + $U) + $T) * 0.3)", STAYS_AFFINE},
    {"f234", "(clamp($f, 0.0, 1.0) * $T * clamp($f, 0.0, 1.0) * $U)", 0},
    {"f234", "($U + $T * $= * exp2(-abs($f)) + $T * max(dot(normalize($3), axis), 0.0))", 0},
    {"f234", "sin($T + $u * $u * 6.28)", 0},
    {"f", "determinant($m)", NEEDS_MODERN},
    {"f", "(float(uint($i) * 2654435761u >> 24u) / 255.0)", NEEDS_MODERN},
    {"f", "dot(normalize($V + 0.21), normalize($W - 0.33))", 0},
    {"f", "max(dot(normalize($V + 0.21), $W), 0.0)", 0},
    {"f", "length($V)", 0},
    {"f", "distance($V, $W)", 0},
    {"f", "pow(length($V), 2.0)", 0},
    {"f", "$V.x", STAYS_AFFINE},
    {"f", "$3.z", STAYS_AFFINE},
    {"f", "$4.w", STAYS_AFFINE},
    {"f", "$m[1].z", 0},
    {"f", "$S.weight", 0},
    {"f", "float($b)", 0},
    {"f", "float($i)", 0},
    {"2", "vec2($f, $f)", STAYS_AFFINE},
    {"2", "$4.zx", STAYS_AFFINE},
    {"2", "(mat2($4) * $2)", 0},
    {"2", "($4.xy / $p * 0.5 + 0.5)", 0},
    {"3", "vec3($2, $f)", STAYS_AFFINE},
    {"3", "$4.xyz", STAYS_AFFINE},
    {"3", "$2.yxy", STAYS_AFFINE},
    {"3", "(basis * $3)", STAYS_AFFINE},
    {"3", "cross($3, $3)", 0},
    {"3", "($m * $3)", 0},
    {"3", "($3 * $m)", 0},
    {"3", "($m * $m * $3)", 0},
    {"3", "$S.direction", 0},
    {"4", "vec4($3, 1.0)", STAYS_AFFINE},
    {"4", "vec4($2, $2)", STAYS_AFFINE},
    {"4", "(view * $4)", STAYS_AFFINE},
    {"4", "($M * $M * vec4($3, 0.0))", 0},
    {"4", "($4 * $M)", 0},
    {"4", "#(image, $2)", NEEDS_DERIVATIVES},
    {"4", "#(other, $2 * 0.5)", NEEDS_DERIVATIVES},
    {"4", "#(other, $2, 1.0)", NEEDS_DERIVATIVES},
    {"4", "#Proj(image, vec3($2, $p))", NEEDS_DERIVATIVES},
    {"4", "textureGrad(image, $2, vec2(0.01, 0.0), vec2(0.0, 0.01))", NEEDS_EXPLICIT_LOD},
    {"4", "textureLod(image, $2, 0.0)", NEEDS_EXPLICIT_LOD},
    {"4", "textureLodOffset(other, $2, 0.0, ivec2(1, 0))", NEEDS_EXPLICIT_LOD},
    {"4", "texelFetch(other, ivec2($i & 7, 2), 0)", NEEDS_EXPLICIT_LOD},
    {"mM", "($T * $T)", 0},
    {"mM", "($T * $f + $T)", 0},
    {"mM", "transpose($T)", NEEDS_MODERN},
    {"mM", "@($f)", 0},
    {"m", "mat3($3, $3, $3)", 0},
    {"mM", "matrixCompMult($T, $T)", 0},
    {"m", "outerProduct($3, $3)", NEEDS_MODERN},
    {"m", "inverse(mat3(4.0) + mat3(sin($3), cos($3), sin($3)))", NEEDS_MODERN},
    {"m", "mat3($M)", NEEDS_MODERN},
    {"M", "mat4($m)", NEEDS_MODERN},
    {"i", "($i + $i)", 0},
    {"i", "($i * 3 - $i)", 0},
    {"i", "int(clamp($f + 0.11, -5.5, 5.5))", 0},
    {"i", "($b ? $i : 2)", 0},
    {"i", "(abs($i) % 3)", NEEDS_MODERN},
    {"i", "(($i << 2) ^ ($i >> 1))", NEEDS_MODERN},
    {"i", "(abs($i) / 2 - 1)", NEEDS_MODERN},
    {"i", "max(min($i, 5), -$i)", NEEDS_MODERN},
    {"i", "(~$i & 5 | 2)", NEEDS_MODERN},
    {"b", "($f < 0.47)", 0},
    {"b", "(max($f - 0.47, 0.0) == 0.0)", 0},
    {"b", "(clamp($f, 0.0, 1.0) <= 1.0)", 0},
    {"b", "($b ^^ $b)", 0},
    {"b", "all(greaterThanEqual($2, vec2(0.27)))", 0},
    {"b", "($f + 0.013 >= $f)", 0},
    {"b", "(length($V) < $u + 0.013)", 0},
    {"b", "(distance($V, $W) > 0.61)", 0},
    {"b", "($i == $i)", 0},
    {"b", "($i < 2)", 0},
    {"b", "($b && $b)", 0},
    {"b", "($b || !$b)", 0},
    {"b", "any(lessThan($3, vec3(0.27)))", 0},
    {"S", "Light($3, $f)", 0},
};

unsigned generator_draw_integer(struct random_generator *generator, unsigned limit)
{
    return (unsigned)(scene_hash_to_fraction(generator->state++, 1) * limit);
}

bool generator_draw_bool(struct random_generator *generator, unsigned percent)
{
    return generator_draw_integer(generator, 100) < percent;
}

char generator_draw_letter(struct random_generator *generator, const char *letters)
{
    return letters[generator_draw_integer(generator, (unsigned)strlen(letters))];
}

static size_t get_type_index(char type)
{
    static const char letters[] = TYPE_LETTERS;
    return (size_t)(strchr(letters, type) - letters);
}

const char *generator_get_type_name(char type)
{
    static const char *const name_count[] = {"float", "vec2", "vec3", "vec4",  "mat3",
                                             "mat4",  "int",  "bool", "Light", "float"};
    return name_count[get_type_index(type)];
}

bool generator_is_modern(const struct random_generator *generator)
{
    return generator->version >= 130;
}

void generator_leave_scope(struct random_generator *generator, size_t variable_count)
{
    size_t kept = 0;
    array_each (expression, &generator->shared)
        if (expression->variable_count <= variable_count &&
            (!expression->counter || expression->counter == generator->counter))
            generator->shared.items[kept++] = *expression;
    generator->shared.count = kept;
    generator->variables.count = variable_count;
}

/* Returns a random earlier expression of `type`, most often a recent one, or null. */
static const char *find_shared_expression(struct random_generator *generator, char type)
{
    enum { MAX_SIZE = 400 };
    for (size_t i = generator->shared.count; i--;)
        if (generator->shared.items[i].type == type && strlen(generator->shared.items[i].text) < MAX_SIZE &&
            generator_draw_bool(generator, 30))
            return generator->shared.items[i].text;
    return nullptr;
}

const struct random_variable *generator_draw_variable(struct random_generator *generator, char type,
                                                      enum random_uniformity uniformity, bool writable)
{
    const struct random_variable *selected = nullptr;
    unsigned total = 0;
    array_each (variable, &generator->variables) {
        /* Locals have a higher weight, so that later statements use the results of earlier ones. */
        unsigned weight = variable->writable ? 3 : 1;
        if (variable->type == type && variable->uniformity <= uniformity &&
            (variable->writable || !writable) && generator_draw_integer(generator, total += weight) < weight)
            selected = variable;
    }
    return selected;
}

static const char *generate_literal(struct random_generator *generator)
{
    static const char *const literals[] = {"0.0",  "1.0", "2.0", "0.5", "(-1.0)",
                                           "0.25", "3.0", "0.7", "1.5", "4.0"};
    return literals[generator_draw_integer(generator, COUNT_OF(literals))];
}

static const char *generate_leaf(struct random_generator *generator, char type,
                                 enum random_uniformity uniformity)
{
    const char *index = generator->counter                   ? generator->counter
                        : generator_draw_bool(generator, 50) ? "0"
                                                             : "2";
    bool indexed = generator_draw_bool(generator, generator->counter ? 35 : 8);
    if (indexed && generator->counter && type == 'f' && generator_draw_bool(generator, 50))
        return arena_printf(generator->arena, "%s[%s]", generate_leaf(generator, '3', uniformity), index);
    if (indexed && strchr("f3S", type))
        return arena_printf(generator->arena, "lights[%s]%s", index,
                            type == 'f'   ? ".weight"
                            : type == '3' ? ".direction"
                                          : "");
    if (type == 'f' && generator_draw_bool(generator, 6))
        return arena_printf(generator->arena, "weights[%s]", index);
    if (indexed && type == 'i')
        return index;
    if (type == 'f' && generator_draw_bool(generator, 12))
        return generate_literal(generator);
    const struct random_variable *variable = generator_draw_variable(generator, type, uniformity, false);
    return variable ? variable->name : "lights[1]";
}

static bool is_template_allowed(const struct random_generator *generator,
                                const struct expression_template *template, enum random_uniformity uniformity)
{
    switch (template->requirement) {
    case STAYS_AFFINE: return true;
    case NEEDS_NOTHING: return uniformity != RANDOM_AFFINE;
    case NEEDS_MODERN: return uniformity != RANDOM_AFFINE && generator_is_modern(generator);
    case NEEDS_EXPLICIT_LOD: return uniformity == RANDOM_VARYING && generator_is_modern(generator);
    default:
        return uniformity == RANDOM_VARYING && !generator->divergent && !generator->has_exited_lanes &&
               generator->stage == STAGE_FRAGMENT &&
               (generator_is_modern(generator) || template->text[0] == '#');
    }
}

static const char *generate_operand(struct random_generator *generator, char letter, char type, char vector,
                                    enum random_uniformity uniformity, int depth)
{
    switch (letter) {
    case 'c': return generate_literal(generator);
    case 'u': return generate_expression(generator, 'f', RANDOM_UNIFORM, depth - 1);
    case 'U': return generate_expression(generator, type, RANDOM_UNIFORM, depth - 1);
    case 'p':
    case 'P':
        return arena_printf(generator->arena, "(abs(%s) + 0.25)",
                            generate_expression(generator, letter == 'p' ? 'f' : type, uniformity, depth));
    case 'V':
    case 'W': return generate_expression(generator, vector, uniformity, depth);
    default: return generate_expression(generator, letter == 'T' ? type : letter, uniformity, depth);
    }
}

static const char *expand_template(struct random_generator *generator,
                                   const struct expression_template *template, char type,
                                   enum random_uniformity uniformity, int depth)
{
    struct text text = {.arena = generator->arena};
    char vector = generator_draw_letter(generator, "2334");
    const char *last = "";
    bool divergent = generator->divergent;
    generator->divergent |= strpbrk(template->text, "?&|") || has_prefix(template->text, "dFdx");
    for (const char *cursor = template->text; *cursor; cursor++) {
        if (*cursor == '@') {
            text_add(&text, generator_get_type_name(type));
        } else if (*cursor == '#') {
            text_add(&text, generator_is_modern(generator) ? "texture" : "texture2D");
        } else if (*cursor != '$') {
            text_add_bytes(&text, cursor, 1);
        } else {
            last = *++cursor == '=' ? last
                                    : generate_operand(generator, *cursor, type, vector, uniformity, depth);
            text_add(&text, last);
        }
    }
    generator->divergent = divergent;
    return text_get_string(&text);
}

static const char *generate_call(struct random_generator *generator, const struct random_function *function,
                                 int depth)
{
    struct text text = {.arena = generator->arena};
    text_printf(&text, "%s(", function->name);
    for (const char *type = function->parameters; *type; type++)
        text_printf(&text, "%s%s", generate_expression(generator, *type, RANDOM_VARYING, depth),
                    type[1] ? ", " : ")");
    return text_get_string(&text);
}

const char *generate_expression(struct random_generator *generator, char type,
                                enum random_uniformity uniformity, int depth)
{
    if (depth <= 0 || type == 'A' || generator_draw_bool(generator, 12) ||
        (uniformity == RANDOM_AFFINE && !strchr("f234", type)))
        return generate_leaf(generator, type, uniformity);
    const char *repeated = uniformity == RANDOM_VARYING && generator_draw_bool(generator, 20)
                               ? find_shared_expression(generator, type)
                               : nullptr;
    if (repeated)
        return repeated;
    if (uniformity == RANDOM_VARYING && generator_draw_bool(generator, 20))
        uniformity =
            generator_draw_bool(generator, 60) || !strchr("f234", type) ? RANDOM_UNIFORM : RANDOM_AFFINE;
    array_each (function, &generator->functions)
        if (uniformity == RANDOM_VARYING && function->result == type && !function->writes_last &&
            generator_draw_bool(generator, 15))
            return generate_call(generator, function, depth - 1);

    const struct expression_template *template;
    do
        template = &templates[generator_draw_integer(generator, COUNT_OF(templates))];
    while (!strchr(template->results, type) || !is_template_allowed(generator, template, uniformity));
    const char *text = expand_template(generator, template, type, uniformity, depth - 1);
    if (!strstr(text, "dFdx") && !strstr(text, "texture"))
        array_push(
            generator->arena, &generator->shared,
            (struct random_shared_expression){text, type, generator->variables.count, generator->counter});
    return text;
}
