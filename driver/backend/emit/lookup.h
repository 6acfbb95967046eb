/* Sets of names, and the decorations of a whole variable or type. */
#ifndef SHADERHONE_EMIT_LOOKUP_H
#define SHADERHONE_EMIT_LOOKUP_H

#include "passes/ir/ir.h"

#include <string.h>

static inline bool name_set_has(const struct map *set, const char *name)
{
    return map_get(set, name, strlen(name));
}

/* Adds `name` unless `set` has it. Returns a counter for that name, which starts at 0. */
static inline unsigned *name_set_add(struct map *set, const char *name)
{
    void **slot = map_get_slot(set, name, strlen(name));
    return *slot ? *slot : (*slot = arena_new(set->arena, unsigned, 1));
}

#define HAS_DECORATION(object, kind) \
    (ir_find_decoration(&(object)->decorations, IR_NO_MEMBER, kind) != nullptr)
/* Gives -1 if the decoration is absent. */
#define GET_DECORATION(object, kind) ir_get_decoration(&(object)->decorations, IR_NO_MEMBER, kind)

/* Returns the HLSL semantic of `variable` as it was written, or null. */
static inline const char *get_raw_semantic(const ir_variable *variable)
{
    auto decoration = ir_find_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationUserSemantic);
    return decoration ? (const char *)decoration->words : nullptr;
}

#endif
