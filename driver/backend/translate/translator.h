/* The state that the steps of a translation share. */
#ifndef SHADERHONE_TRANSLATOR_H
#define SHADERHONE_TRANSLATOR_H

#include "driver/backend/emit/code.h"
#include "driver/backend/emit/cross.h"
#include "driver/backend/translate/translate.h"
#include "passes/ir/block_layout.h"
#include "passes/ir/build.h"
#include "passes/program/stage_interface.h"

typedef ARRAY(ir_variable *) variable_array;

struct shader_translator {
    struct arena *arena;
    const struct translation_request *request;
    struct dialect target;
    ir_module *modules[STAGE_COUNT]; /* copies, adapted to the target */
    ir_module *module;               /* the one that the current step works on */
    variable_array previous_outputs; /* of the stage before `module` */
    struct map used_bindings;        /* by struct binding_key */
    struct map resource_bindings;    /* the binding_key of each resource, by the identity that stages share */
    struct map used_names;           /* of the interface variables, types and members of all stages */
    struct spirv spirv;
    struct cross_compiler *cross;
    struct translation_result result;
};

/* Adds a note to the result, if the current module is the one to write. */
[[gnu::format(printf, 2, 3)]]
void add_translation_note(struct shader_translator *translator, const char *format, ...);

/* Returns the name by which the application or another stage refers to `variable`. */
static inline const char *get_public_name(const ir_variable *variable)
{
    const ir_type *type = ir_strip_arrays(variable->type);
    bool by_type = is_block(type) && type->name &&
                   (!*variable->name || !type->members[0].name || type->members[0].name[0] != '@');
    return by_type ? type->name : variable->name;
}

static inline bool is_gl(const struct dialect *dialect)
{
    return dialect->api == API_GL || dialect->api == API_GLES;
}

/* blocks.c */
/* Moves every uniform into a block with explicit offsets, if the target requires that. */
void lay_out_uniforms(struct shader_translator *translator);
/* Fails on a buffer that glslang lays out differently from Direct3D. */
void check_direct3d_layouts(struct shader_translator *translator);

/* stage_variables.c: the built-ins, names and locations of inputs and outputs. */
void adapt_stage_variables(struct shader_translator *translator);
void report_locations(struct shader_translator *translator);
/* Returns the set of global names, except those of inputs and outputs. */
struct map collect_global_names(const struct shader_translator *translator);

/* bindings.c. All stages reserve the bindings that can stay before any stage assigns the rest. */
void reserve_bindings(struct shader_translator *translator);
void assign_bindings(struct shader_translator *translator);

/* interface_names.c */
/* A temporary instance name for anonymous blocks. SPIRV-Cross would otherwise invent one, and rename the
 * members after it. */
#define ANONYMOUS_BLOCK "ShaderhoneNameless"
/* For GL, names the uniforms of stripped SPIR-V after their bindings. SPIRV-Cross would use ids, which repeat
 * between stages. */
void name_unnamed_uniforms(struct shader_translator *translator);
void add_used_names(struct shader_translator *translator);
/* Gives SPIRV-Cross names that the target accepts, and on which the stages of the program agree. */
void choose_interface_names(struct shader_translator *translator);

/* source.c */
const char *translate_to_source(struct shader_translator *translator);

#endif
