/* Help, the man page and rule descriptions, generated from the library's tables. */
#ifndef SHADERHONE_CLI_HELP_H
#define SHADERHONE_CLI_HELP_H

#include "driver/cli/settings.h"

void print_help(struct arena *arena);
/* Prints the man page, as roff. */
void print_manual(struct arena *arena);
void print_targets(void);
/* Describes the rule or the pass `name`. Calls arena_fail if it is unknown. */
void explain_rule(struct arena *arena, const char *name);
/* Prints docs/rules.md. */
void explain_all_rules(void);

#endif
