#include "driver/cli/help.h"

#include "driver/support/typo.h"

static const char introduction[] =
    "# Rules\n\n"
    "`shaderhone explain` prints this page, and `shaderhone explain RULE` one entry of it.\n\n"
    "`--only` and `--disable` take the names of rules and of passes. `--exact` allows only the rewrites "
    "marked exact. `--enable` adds advice that is off by default. A comment switches advice off for its "
    "line: `// shaderhone: ignore RULE, RULE`, or `// shaderhone: ignore` for all of them.\n";

static const char api_settings[] =
    "\n## Outside the shader\n\n"
    "No tool can see these in a shader's text, but they let the driver's compiler do more with it.\n\n"
    "| Setting | Why |\n|---|---|\n"
    "| `-all-resources-bound` (DXC), `/all_resources_bound` (FXC) | Promises that every resource a shader "
    "may use is bound, so the compiler can move fetches out of branches and drop checks for missing ones. |\n"
    "| Root Signature 1.1 (Direct3D 12) | Descriptors and data that are declared static may be read early, "
    "or copied nearer to the shader. Version 1.0 makes the driver assume that they can change at any "
    "time. |\n";

static const char *get_rule_kind(const shaderhone_rule *rule)
{
    if (rule->advice)
        return rule->off_by_default ? "advice, off by default" : "advice";
    return rule->exact ? "exact" : "may change rounding";
}

void explain_rule(struct arena *arena, const char *name)
{
    struct typo_corrector typo = {.typed = name};
    shaderhone_rule rule;
    for (size_t i = 0; shaderhone_rule_at(i, &rule); i++) {
        typo_add_candidate(&typo, rule.name);
        typo_add_candidate(&typo, rule.pass);
        if (strcmp(rule.name, name) != 0 && strcmp(rule.pass, name) != 0)
            continue;
        printf(rule.advice ? "%s (%s)\n" : "%s (%s, in the %s pass)\n", rule.name, get_rule_kind(&rule),
               rule.pass);
        printf("    %s\n", rule.summary);
        if (rule.remedy)
            printf("    Remedy: %s\n", rule.remedy);
    }
    if (!typo.is_valid)
        arena_fail(arena, "unknown rule or pass '%s'%s", name, typo_format_hint(arena, &typo, "", ""));
}

static void print_cell(const char *text)
{
    putchar(' ');
    for (; text && *text; text++)
        printf(strchr("|*<", *text) ? "\\%c" : "%c", *text);
    fputs(" |", stdout);
}

void explain_all_rules(void)
{
    fputs(introduction, stdout);
    const char *pass = "";
    shaderhone_rule rule;
    for (size_t i = 0; shaderhone_rule_at(i, &rule); pass = rule.pass, i++) {
        if (strcmp(pass, rule.pass) != 0)
            printf("\n## %s\n\n%s\n", rule.pass,
                   rule.advice ? "| Rule | Kind | Reason | Remedy |\n|---|---|---|---|"
                               : "| Rule | Kind | Reason |\n|---|---|---|");
        printf("| `%s` | %s |", rule.name, get_rule_kind(&rule));
        print_cell(rule.summary);
        if (rule.advice)
            print_cell(rule.remedy);
        putchar('\n');
    }
    fputs(api_settings, stdout);
}
