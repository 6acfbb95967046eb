/* The public tables of targets and rules, and the validation of options. */
#include "driver/backend/translate/translate.h"
#include "driver/library/job.h"
#include "driver/support/typo.h"
#include "passes/pipeline.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct option_validator {
    struct arena *arena;
    const shaderhone_options *options;
};

bool shaderhone_target_at(size_t index, shaderhone_target *target)
{
    if (index >= target_count)
        return false;
    *target = (shaderhone_target){targets[index].name, targets[index].description};
    return true;
}

bool shaderhone_rule_at(size_t index, shaderhone_rule *rule)
{
    const struct pass *pass;
    for (size_t i = 0; (pass = pipeline_get_pass(i)); i++) {
        if (index >= pass->rule_count) {
            index -= pass->rule_count;
            continue;
        }
        const struct rule *row = &pass->rules[index];
        *rule = (shaderhone_rule){
            .name = row->name,
            .pass = pass->name,
            .summary = row->reason,
            .remedy = row->remedy,
            .advice = !strcmp(pass->name, "advice"),
            .exact = row->flags & RULE_EXACT,
            .off_by_default = row->flags & RULE_OPT_IN,
        };
        return true;
    }
    return false;
}

bool parse_host_binding(const char *text, unsigned *set, unsigned *binding)
{
    char set_digits[8] = "", binding_digits[8] = "", extra;
    int count = sscanf(text, "%7[0-9]:%7[0-9]%c", set_digits, binding_digits, &extra);
    *set = (unsigned)strtoul(set_digits, nullptr, 10);
    *binding = (unsigned)strtoul(binding_digits, nullptr, 10);
    return count == 2;
}

static void check_target(struct arena *arena, const char *name)
{
    if (target_find(name))
        return;
    struct typo_corrector typo = {.typed = name};
    for (size_t i = 0; i < target_count; i++)
        typo_add_candidate(&typo, targets[i].name);
    arena_fail(arena, "unknown target '%s'%s", name,
               typo_format_hint(arena, &typo, "", "; --list-targets prints them"));
}

static void check_rules(struct arena *arena, const char *const *names)
{
    for (; names && *names; names++) {
        struct typo_corrector typo = {.typed = *names};
        const struct pass *pass;
        for (size_t i = 0; (pass = pipeline_get_pass(i)); i++) {
            typo_add_candidate(&typo, pass->name);
            for (size_t j = 0; j < pass->rule_count; j++)
                typo_add_candidate(&typo, pass->rules[j].name);
        }
        if (!typo.is_valid)
            arena_fail(arena, "unknown rule or pass '%s'%s", *names,
                       typo_format_hint(arena, &typo, "", "; 'shaderhone explain' prints them"));
    }
}

/* Checks the constraints that the C type of `field` does not enforce. */
static void check_field(struct arena *arena, const shaderhone_option *option, const void *field)
{
    bool is_valid = true;
    if (option->type == SHADERHONE_OPTION_NUMBER) {
        is_valid = isfinite(*(const double *)field) && *(const double *)field >= 0;
    } else if (option->type == SHADERHONE_OPTION_CHOICE) {
        is_valid = *(const unsigned *)field < make_name_list(option->choices).count;
    } else if (option->type == SHADERHONE_OPTION_FILES) {
        const shaderhone_file *files = *(const shaderhone_file *const *)field;
        size_t count = *(const size_t *)((const char *)field + sizeof(void *));
        for (size_t i = 0; is_valid && i < count; i++)
            is_valid = files && files[i].name && files[i].data;
    }
    if (!is_valid)
        arena_fail(arena, "the value of the option %s is not valid", option->field);
}

static void check_combinations(struct arena *arena, const shaderhone_options *options)
{
    const struct {
        bool is_set, is_allowed;
        const char *option, *needed;
    } dependencies[] = {
        {options->keep && *options->keep, options->link, "--keep", "--link"},
        {options->vertex_ratio > 0, options->link, "--vertex-ratio", "--link"},
        {options->pack_attributes, options->host, "--pack-attributes", "--host"},
        {options->lookup_textures, options->host, "--lookup-textures", "--host"},
        {options->host_language, options->host, "--host-language", "--host"},
        {options->host_binding, options->host, "--host-binding", "--host"},
        {options->host_name, options->host, "--host-name", "--host"},
        {options->num_packings, options->pack_attributes, "--packing", "--pack-attributes"},
        {options->emit_version, options->emit, "--emit-version", "--emit"},
    };
    for (size_t i = 0; i < COUNT_OF(dependencies); i++)
        if (dependencies[i].is_set && !dependencies[i].is_allowed)
            arena_fail(arena, "%s needs %s", dependencies[i].option, dependencies[i].needed);
}

/* Accepts NAME, NAME=TEXT and NAME(PARAMETERS)=TEXT. */
static bool is_valid_define(const char *define)
{
    const char *end =
        define + strspn(define, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (end == define || isdigit((unsigned char)*define))
        return false;
    if (*end == '(' && end[strcspn(end, ")=")] == ')')
        end += strcspn(end, ")") + 1;
    end += strspn(end, " \t");
    return !*end || *end == '=';
}

static void validate_options(void *data)
{
    const struct option_validator *validator = data;
    struct arena *arena = validator->arena;
    const shaderhone_options *options = validator->options;
    shaderhone_option option;
    for (size_t i = 0; shaderhone_option_at(i, &option); i++)
        check_field(arena, &option, (const char *)options + option.offset);
    check_target(arena, options->target);
    check_rules(arena, options->only);
    check_rules(arena, options->disable);
    check_rules(arena, options->enable);
    check_combinations(arena, options);
    enum shader_language language = (enum shader_language)(options->emit - SHADERHONE_GLSL);
    const char *versions =
        options->emit_version ? translate_check_version(language, options->emit_version) : nullptr;
    if (versions)
        arena_fail(arena, "unknown --emit-version '%s'; that language has %s", options->emit_version,
                   versions);
    for (const char *const *define = options->defines; define && *define; define++)
        if (!is_valid_define(*define))
            arena_fail(arena, "-D takes NAME or NAME=VALUE, not '%s'", *define);
    unsigned set, binding;
    if (options->host_binding && !parse_host_binding(options->host_binding, &set, &binding))
        arena_fail(arena, "--host-binding takes SET:BINDING, such as 0:7, not '%s'", options->host_binding);
    if (options->host_name && (!*options->host_name || strchr(options->host_name, '/')))
        arena_fail(arena, "--host-name takes a name without a directory, not '%s'", options->host_name);
}

char *shaderhone_validate_options(const shaderhone_options *options)
{
    if (!options)
        return nullptr;
    struct option_validator validator = {arena_create(), options};
    const char *error =
        validator.arena ? arena_try(validator.arena, validate_options, &validator) : "out of memory";
    char *copy = error ? strdup(error) : nullptr;
    arena_destroy(validator.arena);
    return copy;
}
