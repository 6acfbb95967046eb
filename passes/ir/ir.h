/* The IR: one function in SSA form, with all calls inlined and with structured control flow.
 *
 * A construct is an if, a switch or a loop, and owns blocks. A value is visible in its own block and in the
 * blocks nested in it, and leaves a construct only through a phi. A numeric value (scalar, vector or matrix)
 * is a list of up to 16 components, in column-major order. A component mask has one bit for each.
 *
 * A pass iterates with ir_each, creates values with build.h, calls ir_replace or ir_remove, and ends with
 * ir_cleanup, after which the module is clean. Until then, new pure values and phis have a block but are in
 * no list, and `users`, `live` and the iteration macros describe the module as it was. */
#ifndef SHADERHONE_IR_H
#define SHADERHONE_IR_H

#include "passes/ir/dialect.h"
#include "passes/ir/ops.h"
#include "passes/support/arena.h"
#include "passes/support/map.h"

enum { IR_MAX_COMPONENTS = 16, IR_NO_MEMBER = -1 };

typedef struct ir_value ir_value;
typedef struct ir_block ir_block;
typedef struct ir_module ir_module;
typedef struct ir_type ir_type;
typedef struct ir_variable ir_variable;
typedef ARRAY(ir_value *) ir_values;

/* One component. A float of any width is stored as a double. An integer is sign-extended, or zero-extended if
 * unsigned. A bool is 0 or 1. */
typedef union {
    double f;
    int64_t i;
} ir_scalar;

/* The numeric kinds come first because they index tables. A handle is an image, a sampler or the like. */
enum ir_kind { IR_FLOAT, IR_INT, IR_UINT, IR_BOOL, IR_VOID, IR_ARRAY, IR_STRUCT, IR_HANDLE };
enum { IR_NUMERIC_KIND_COUNT = IR_BOOL + 1 };
enum ir_precision { IR_HIGH, IR_MEDIUM, IR_LOW };

/* A SPIR-V decoration. RelaxedPrecision and, except on members, NoContraction are fields instead. */
struct ir_decoration {
    int member; /* IR_NO_MEMBER if it decorates the type or variable itself */
    SpvDecoration kind;
    bool is_string;
    const uint32_t *words; /* for CounterBuffer, the id of an ir_variable */
    uint32_t word_count;
};
typedef ARRAY(struct ir_decoration) ir_decorations;

struct ir_member {
    const ir_type *type;
    const char *name;
    enum ir_precision precision;
};

/* Numeric types are interned, so they can be compared by pointer, also between clones. */
struct ir_type {
    enum ir_kind kind;
    uint32_t id;                 /* less than ir_types.count */
    uint8_t bits, rows, columns; /* 0 unless numeric; a vector has one column */
    uint8_t components;          /* rows * columns */
    const ir_type *element;      /* of an array; a handle's sampled type, image type or pointee */
    uint32_t length;             /* number of members or elements; 0 for a runtime array */
    ir_value *spec_length;       /* an IR_SPEC that sets the length; `length` is then 0 */
    struct ir_member *members;
    const char *name;
    ir_decorations decorations;
    SpvOp opcode;          /* of a handle: OpTypeImage, OpTypeSampler, OpTypePointer... */
    const uint32_t *words; /* a handle's literal operands */
    uint32_t word_count;
};

/* Indices into ir_type.words of an OpTypeImage. */
enum { IR_IMAGE_DIM, IR_IMAGE_DEPTH, IR_IMAGE_ARRAYED, IR_IMAGE_MULTISAMPLED, IR_IMAGE_SAMPLED };

struct ir_types {
    struct arena *arena;
    uint32_t count;
    const ir_type *numeric[IR_NUMERIC_KIND_COUNT][4][4][4]; /* kind, width, columns, rows */
    const ir_type *void_type;
};

/* One inlined call. */
struct ir_call {
    const char *function;
    const struct ir_call *caller; /* null for the entry point */
    uint32_t line;                /* of the call */
};

struct ir_source_location {
    const char *file; /* from OpLine */
    uint32_t line, column;
    const struct ir_call *call;
};

struct ir_variable {
    uint32_t id;      /* its index in ir_module.variables, the same in clones */
    const char *name; /* empty for an anonymous block, whose type has a name */
    const ir_type *type;
    SpvStorageClass storage;
    enum ir_precision precision;
    ir_decorations decorations;
    ir_value *initializer;  /* a constant, or an IR_AGGREGATE of constants */
    bool read_only;         /* uniforms, inputs, handles, readonly buffers, constant tables */
    bool never_written;     /* a constant table that the source did not declare const */
    bool added;             /* by a pass, so the output must declare it */
    bool removed;           /* by a pass, so the output must drop its declaration */
    bool precision_changed; /* a pass changed its precision */
    bool promoted;          /* a local that became SSA values; it is not written out */

    /* Private to passes/ir. */
    bool stored_at_exit, precise;
    bool declared;   /* in the SPIR-V, not a temporary of the reader */
    ir_block *scope; /* the block of the call or loop that declares a local, which is zero at its start */
};

/* The inputs that a value depends on. A constant has none. */
enum ir_dependence_flag {
    IR_ON_UNIFORM = 1,    /* values that the host sets for a draw */
    IR_ON_GPU_STATE = 2,  /* fixed for a draw but unknown to the host: gl_* state, texture sizes, IR_SPEC */
    IR_ON_VARYING = 4,    /* interpolated inputs, through affine operations only */
    IR_ON_INVOCATION = 8, /* anything else */
    IR_ON_LOOP = 16,      /* the iteration of the outermost loop; each further bit is one loop deeper */
};

/* Why a value must keep its arithmetic as written. */
enum ir_exactness {
    IR_FEEDS_POSITION = 1, /* through arithmetic and phis alone */
    IR_FEEDS_INVARIANT = 2,
    IR_FEEDS_SENSITIVE = 4,
    IR_CONTROLS_POSITION = 8,    /* through a condition, a coordinate, an index or memory */
    IR_FEEDS_UNKNOWN_STAGE = 16, /* a later stage that is not available and may hash it */
    IR_FEEDS_PHASE = 32,         /* a possibly large argument of a periodic function */
};

enum ir_texture_kind { IR_SAMPLE, IR_FETCH, IR_GATHER, IR_IMAGE_READ, IR_IMAGE_WRITE, IR_TEXTURE_SIZE };
/* The operands of an IR_TEXTURE, in the order that the SPIR-V specification gives them. */
enum ir_texture_part_kind {
    IR_IMAGE, /* a sampled image for IR_SAMPLE and IR_GATHER, else an image */
    IR_COORDINATE,
    IR_COMPARE,
    IR_COMPONENT,
    IR_TEXEL,
    IR_BIAS,
    IR_LOD,
    IR_GRADIENT_X,
    IR_GRADIENT_Y,
    IR_CONST_OFFSET,
    IR_OFFSET,
    IR_CONST_OFFSETS,
    IR_SAMPLE_INDEX,
    IR_MIN_LOD,
    IR_TEXTURE_PART_COUNT
};

struct ir_swizzle_source {
    uint8_t operand, component;
};

/* The payload of a construct. */
struct ir_flow {
    ir_block **blocks;
    uint32_t block_count;
    uint32_t control;                 /* SpvSelectionControlMask or SpvLoopControlMask */
    ARRAY(uint32_t) control_operands; /* the literals that a loop's `control` takes */
    ir_values breaks, continues;      /* the jumps that target it; a jump's `index` is its position here */
    ir_values merge_phis, loop_phis;
};

struct ir_value {
    enum ir_op op;
    uint32_t id;              /* index for side tables; less than ir_module.value_count, never reused */
    uint32_t first_component; /* index for per-component side tables; see ir_module.component_count */
    uint32_t operand_count;
    ir_value **operands; /* use ir_get_operand unless the module is clean */
    const ir_type *type;
    ir_block *block; /* null for constants, literals, IR_SPEC and IR_UNDEFINED; set it to move a pure value */
    ir_value *previous, *next;
    ir_value *replacement;
    const char *name; /* of the source variable, or null */
    struct ir_source_location source_location;
    enum ir_precision precision; /* at which the operation runs */
    bool precise;                /* NoContraction */
    bool nonuniform;             /* NonUniform */
    bool no_reassociate;         /* reassociation treats it as a leaf */
    bool removed;

    /* Set by ir_cleanup. */
    uint32_t order; /* its index in ir_module.values */
    uint16_t live;  /* mask of the components that reach a side effect; all ones if not numeric */
    uint32_t user_count;
    ir_value **users; /* one entry for each use */

    uint32_t depends; /* enum ir_dependence_flag; set by analyze_uniformity and by the builder */
    float cost;       /* of one run at fp32, with fused and shared work charged once; set by analyze_costs */
    uint8_t exact;    /* enum ir_exactness; set by analyze_sensitivity */

    /* Private to passes/ir. */
    uint32_t mark;
    ir_value *hash_next;

    /* The payload; ops.h says which operation uses which field. */
    uint32_t index;
    union {
        const ir_scalar *constant;
        ir_variable *variable;
        const struct ir_swizzle_source *swizzle; /* by component; no operand is an IR_COMPOSE */
        struct ir_flow *flow;
        ir_value *target;
        struct {
            enum ir_texture_kind kind;
            uint16_t parts; /* bit mask of the enum ir_texture_part_kind that have an operand */
            bool projective;
        } texture;
        const struct ir_opaque *opaque;
    };
};

/* A SPIR-V instruction that the IR does not model. The value's operands are those after the result id, or
 * after the instruction number of an OpExtInst. */
struct ir_opaque {
    SpvOp opcode;
    const char *set; /* of an OpExtInst, with `instruction` */
    uint32_t instruction;
    ir_decorations decorations; /* of an IR_SPEC: SpecId, BuiltIn */
};

struct ir_block {
    uint32_t id;     /* less than ir_module.block_count */
    ir_value *owner; /* the construct; null for ir_module.body */
    ir_block *parent;
    ir_value *first, *last; /* a loop's IR_LOOP_PHI come first, and IR_MERGE_PHI follow their construct */
    ir_value *jump;         /* the terminator, also last in the list */
    uint32_t depth, loop_depth;
    ARRAY(int64_t) cases; /* the labels of a switch block */
    ir_block *merged;     /* private to passes/ir: the block that its values were moved to */

    /* Set by analyze_uniformity. */
    double frequency; /* expected executions per invocation */
    bool divergent;   /* only part of a quad may execute it */
    bool unrolled;    /* the body of a loop that drivers unroll */
};

/* An input instruction and the value that it was read as. Pass `value` to ir_resolve before use. */
struct ir_origin {
    ir_value *value;
    SpvOp opcode;
    struct ir_source_location source_location;
    const ir_variable *variable; /* this and `address`: for OpLoad and OpStore */
    ir_value *address;
};

/* A SPIR-V instruction that is copied to the output. `words` omits its first word. */
struct ir_instruction {
    SpvOp opcode;
    const uint32_t *words;
    uint32_t word_count;
    const char *file; /* of an OpSource that names one */
};

struct ir_module {
    struct arena *arena;
    struct ir_types *types;
    enum stage stage;
    struct dialect dialect;
    const struct pass_options *options; /* null outside the pipeline */
    const char *entry_name;
    uint32_t spirv_version;
    /* OpCapability, OpExtension, OpMemoryModel, OpSource*, OpModuleProcessed and
     * OpExecutionMode, the last without its entry point. */
    ARRAY(struct ir_instruction) preamble;
    ir_value *local_size[3]; /* the operands of LocalSizeId, if that mode is used */
    ARRAY(ir_variable *) variables;
    ir_values specs; /* every IR_SPEC, used or not, each after its operands */
    ir_block *body;
    ARRAY(struct ir_origin) origins; /* filled if ir_read_options.trace is set */

    ir_values values; /* in program order, constants before their first use; set by ir_cleanup */
    uint32_t value_count, block_count;
    uint32_t component_count; /* a value that is not numeric counts as one */

    /* Private to passes/ir. */
    bool folds_inexact; /* set while reading GL shaders, whose constant expressions every driver folds */
    uint32_t epoch;
    ir_value **cse_buckets;
    uint32_t cse_count, cse_capacity;
    ir_values user_pool, sequence;
    ir_values precise_values; /* the values stored to promoted `precise` variables */
};

/* Iterates over all values as of the last ir_cleanup: a construct, its blocks, then its merge phis. */
#define ir_each(value, module) \
    for (ir_value **at_##value = (module)->values.items, **end_##value = array_end(&(module)->values), \
                  *value; \
         at_##value != end_##value && (value = *at_##value); at_##value++)
#define ir_each_reverse(value, module) \
    for (ir_value **start_##value = (module)->values.items, **at_##value = array_end(&(module)->values), \
                  *value; \
         at_##value != start_##value && (value = at_##value[-1]); at_##value--)
/* Iterates over the values of `block`, without nested blocks. */
#define ir_each_in(value, block) for (ir_value *value = (block)->first; value; value = value->next)
#define ir_each_component(component, mask) \
    for (unsigned rest_##component = (mask), component; \
         rest_##component && (component = (unsigned)__builtin_ctz(rest_##component), 1); \
         rest_##component &= rest_##component - 1)

static inline bool ir_has_trait(const ir_value *value, unsigned traits)
{
    return ir_op_has_trait(value->op, traits);
}

/* Returns the value that has replaced `value`, or `value` itself. */
static inline ir_value *ir_resolve(ir_value *value)
{
    while (value->replacement)
        value = value->replacement;
    return value;
}

static inline ir_value *ir_get_operand(const ir_value *value, unsigned index)
{
    return ir_resolve(value->operands[index]);
}

static inline uint16_t ir_get_full_mask(const ir_type *type)
{
    return type->components ? (uint16_t)((1u << type->components) - 1) : UINT16_MAX;
}

/* Returns whether `value` was live at the last ir_cleanup of `module`. */
static inline bool ir_is_listed(const ir_module *module, const ir_value *value)
{
    return value->order < module->values.count && module->values.items[value->order] == value;
}

static inline bool ir_is_phi(const ir_value *value)
{
    return value->op == IR_MERGE_PHI || value->op == IR_LOOP_PHI;
}

static inline bool ir_is_undefined(const ir_value *value)
{
    return value->op == IR_UNDEFINED;
}

static inline bool ir_is_float32(const ir_type *type)
{
    return type->kind == IR_FLOAT && type->bits == 32;
}

static inline bool ir_is_aggregate(const ir_type *type)
{
    return type->kind == IR_ARRAY || type->kind == IR_STRUCT;
}

/* Whether `variable` has Function or Private storage. */
static inline bool ir_is_local(const ir_variable *variable)
{
    return variable->storage == SpvStorageClassFunction || variable->storage == SpvStorageClassPrivate;
}

static inline const ir_type *ir_strip_arrays(const ir_type *type)
{
    while (type->kind == IR_ARRAY)
        type = type->element;
    return type;
}

/* Returns the dependence of a non-affine function whose argument has `depends`. */
static inline uint32_t get_nonlinear_dependence(uint32_t depends)
{
    return depends & IR_ON_VARYING ? depends | IR_ON_INVOCATION : depends;
}

/* Returns the dependence bit of the loop whose body has `loop_depth`. */
static inline uint32_t get_loop_dependence(uint32_t loop_depth)
{
    return (uint32_t)IR_ON_LOOP << (MIN(loop_depth, 28) - 1);
}

/* types.c */
const ir_type *ir_get_type(ir_module *module, enum ir_kind kind, unsigned bits, unsigned rows,
                           unsigned columns);
/* Returns a 32-bit scalar or vector type. */
const ir_type *ir_get_vector_type(ir_module *module, enum ir_kind kind, unsigned rows);
/* Returns the scalar or vector type with `rows` and the kind and width of `type`. */
const ir_type *ir_resize_type(ir_module *module, const ir_type *type, unsigned rows);
/* Returns a new array, struct or handle type for the caller to fill. */
ir_type *ir_new_type(ir_module *module, enum ir_kind kind);
/* Returns the type of part `index` of `type`. A part is a member, element, column or vector component. */
const ir_type *ir_get_part_type(ir_module *module, const ir_type *type, unsigned index);
unsigned ir_count_parts(const ir_type *type);
/* Counts recursively through arrays and structs, saturating at UINT32_MAX. */
unsigned ir_count_components(const ir_type *type);
/* Returns the OpTypeImage of an image or sampled image type. */
const ir_type *ir_get_image_type(const ir_type *type);
const struct ir_decoration *ir_find_decoration(const ir_decorations *list, int member, SpvDecoration kind);
/* Returns the first literal of the decoration, or -1 if it is absent. */
int64_t ir_get_decoration(const ir_decorations *list, int member, SpvDecoration kind);
/* Adds or replaces a decoration. `word` is its literal, or negative if it has none. */
void ir_set_decoration(ir_module *module, ir_decorations *list, int member, SpvDecoration kind, int64_t word);
void ir_remove_decoration(ir_decorations *list, int member, SpvDecoration kind);

/* module.c */
/* Returns an empty shader. Modules that exchange types must share `types`; null creates a new table. */
ir_module *ir_new_module(struct arena *arena, struct ir_types *types, enum stage stage,
                         struct dialect dialect);
ir_variable *ir_new_variable(ir_module *module, const char *name, const ir_type *type,
                             SpvStorageClass storage);
/* Returns the literals of `mode`, or null if the module does not declare it. */
const uint32_t *ir_find_execution_mode(const ir_module *module, SpvExecutionMode mode);
/* Replaces all uses of `old`. `replacement` must be visible at each of them and must not use `old`. */
void ir_replace(ir_value *old, ir_value *replacement);
/* Deletes a store, or another side effect whose result is unused. */
void ir_remove(ir_value *value);
/* Moves an impure `value` in front of `before`, or to the end of `block` if `before` is null. */
void ir_move(ir_value *value, ir_block *block, ir_value *before);
/* Whether `inner` is `outer` or is nested in it. A null `outer` contains every block. */
bool ir_block_contains(const ir_block *outer, const ir_block *inner);
/* Returns the innermost loop around `block`, or null. */
ir_value *ir_find_loop(const ir_block *block);

/* query.c */
/* Returns the mask of the components of `operand` that the `components` of `value` are computed from. */
uint16_t ir_get_read_mask(const ir_value *value, unsigned operand, uint16_t components);
bool ir_has_effect(const ir_value *value);
/* Whether `value` may execute where the source does not execute it: it has no side effect, unchecked index or
 * integer division that may trap. */
bool ir_can_speculate(const ir_value *value);
/* Whether `value` needs the other invocations of its quad: a derivative, or a fetch with an implicit LOD. */
bool ir_needs_quad(const ir_module *module, const ir_value *value);
/* Follows `*component` of `value` through IR_COMPOSE to its source, and updates it. Scalars broadcast. */
ir_value *ir_trace_component(ir_value *value, unsigned *component);
/* If `component` of `value` is constant, stores it in `number` and returns true. */
bool ir_get_constant(ir_value *value, unsigned component, double *number);
/* If all components of `value` are the same constant, stores it in `number` and returns true. */
bool ir_get_splat(ir_value *value, double *number);
bool ir_is_constant(ir_value *value, double number);
/* Whether `value` is a constant, or an IR_AGGREGATE of such values. */
bool ir_is_constant_tree(const ir_value *value);
/* Returns the operand of the IR_TEXTURE `texture` for `part`, or null. */
ir_value *ir_get_texture_part(const ir_value *texture, enum ir_texture_part_kind part);
/* Returns the variable that an address, read, load, store, fetch or sampled image accesses, or null. */
ir_variable *ir_get_variable(const ir_value *value);
/* Searches the variable of `address` and the members that it selects; the innermost match is returned. */
const struct ir_decoration *ir_find_address_decoration(const ir_value *address, SpvDecoration kind);
/* Returns the name as GL reports it, such as `lights[2].color`. A dynamic index prints as `[]`. */
const char *ir_get_address_name(ir_module *module, const ir_value *address);
const char *ir_get_variable_name(ir_module *module, const ir_variable *variable);
/* Also true for an array of storage buffers. */
bool ir_is_storage_buffer(const ir_variable *variable);
bool ir_has_constant_indices(const ir_value *address);

/* Computes `depends` of `value`, which is not a phi, from its operands. */
uint32_t ir_compute_dependence(const ir_module *module, const ir_value *value);
/* Whether `op` is affine in its varying operands. Bit i of `varying` is set if operand i is not fixed for the
 * draw. For IR_MERGE_PHI, operand 0 stands for the branch condition. */
bool ir_is_affine_op(enum ir_op op, unsigned varying);

/* `for (counter = start; counter COMPARE limit; counter += step)`, whose test precedes all side effects. */
struct ir_loop_info {
    ir_value *counter, *start, *limit; /* start and limit are defined outside the loop */
    ir_value *test;                    /* an IR_IF with empty arms, which exits the loop if false */
    enum ir_op compare;
    double step;
    int64_t trip_count; /* an upper bound, since the body may break; -1 unless start and limit are constant */
};
/* Returns the IR_IF at the start of `loop` if it has the form of a counted loop's test, or null. */
ir_value *ir_find_loop_test(const ir_value *loop);
/* Fills `counted` and returns true if `loop` is a counted loop. */
bool ir_analyze_loop(const ir_value *loop, struct ir_loop_info *counted);

/* Applies replacements, folds constants, merges equal values, removes dead code and constant branches, and
 * schedules the values in their blocks. */
void ir_cleanup(ir_module *module);
/* Turns locals with constant indices into SSA values, and cleans up. No ir_remove may be pending. */
void ir_promote(ir_module *module);
/* Returns a deep copy of the clean `module`. The two share only types and IR_SPEC values. */
ir_module *ir_clone(const ir_module *module);
/* Returns a message if the clean `module` is invalid, or null. */
const char *ir_validate(ir_module *module);

struct ir_read_options {
    const char *entry; /* null selects the first entry point */
    struct dialect dialect;
    struct ir_types *types; /* to share with the other stages, or null */
    bool trace;             /* fill ir_module.origins */
};
/* Reads one entry point from SPIR-V, with calls inlined and locals promoted. Variables start at zero. The
 * shader has one exit, just before which each scalar, vector or matrix output of a vertex, evaluation or
 * fragment shader is stored whole, unless it has a dynamic index. Calls arena_fail for unsupported input. */
ir_module *ir_read(struct arena *arena, const uint32_t *words, size_t count,
                   const struct ir_read_options *options);

/* print.c */
const char *ir_dump(ir_module *module);
/* Returns `value` as a GLSL-like expression, in which named operands print as their names. */
const char *ir_print_expression(ir_module *module, ir_value *value);
const char *ir_get_type_name(ir_module *module, const ir_type *type);

#endif
