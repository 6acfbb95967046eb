/* The scalar program that the host runs for a draw, from the source's uniforms to the derived ones. */
#ifndef SHADERHONE_HOST_PLAN_H
#define SHADERHONE_HOST_PLAN_H

#include "passes/ir/primitive.h"

enum {
    HOST_MAX_DIMENSIONS = 3,
    HOST_MAX_ELEMENTS = 4096,      /* of one input or output */
    HOST_MAX_ITERATIONS = 1 << 20, /* per outermost loop with its nested loops; then all exit */
};

/* The position of an input in its uniform block, in bytes. */
struct host_layout {
    const char *block; /* null outside a block, or if the driver chooses the offsets */
    uint32_t offset, array_strides[HOST_MAX_DIMENSIONS];
    uint32_t row_stride, column_stride;
};

/* A scalar, vector or matrix uniform with all its array elements, or a constant table. */
struct host_input {
    const char *name;  /* as GL reports it, with `[]` for each dimension */
    const char *stage; /* null, or a prefix if another stage has a uniform of this name */
    enum ir_kind kind;
    uint8_t rows, columns;
    unsigned dimension_count, dimensions[HOST_MAX_DIMENSIONS];
    const ir_scalar *initial; /* null means zeros */
    bool is_table;            /* always equal to `initial` */
    bool read_by_gpu;
    bool transposed; /* in the IR, as for HLSL; not stored in a manifest */
    struct host_layout layout;
};

/* A new uniform: an array of vec4 or ivec4. */
struct host_output {
    const char *name;
    enum ir_kind kind;
    uint32_t length;
    unsigned stages;   /* a bit for each enum stage that reads it */
    const char *block; /* null for a loose uniform */
    uint32_t set, binding, offset;
};

/* A constant lookup table; see add_lookup_texture. */
struct host_texture {
    const char *name;
    enum stage stage;
    unsigned width;
    const float (*texels)[4];
    bool has_binding;
    uint32_t set, binding;
};

/* Describes one hoisted value, for reports. */
struct host_value {
    const char *name;     /* the source variable, or null */
    const char *location; /* such as `hoisted_vert[2].xyz` */
    ARRAY(uint32_t) sources;
};

enum host_action {
    HOST_CONSTANT,
    HOST_INPUT,     /* `component` of input `slot`; the operands are its indices, which are clamped */
    HOST_PRIMITIVE, /* see `primitive` */
    HOST_VARIABLE,  /* initialized to its operand */
    HOST_COPY,      /* the current value of a variable */
    HOST_ASSIGN,    /* variable, value */
    HOST_LOOP,
    HOST_END_LOOP, /* ends a loop's body, which runs again if the operand is true */
    HOST_OUTPUT,   /* element, value: sets `component` of output `slot`; the element is clamped */
    HOST_ACTION_COUNT
};

/* Operands are earlier steps that are not inside a closed loop. All types are 32 bits wide. */
struct host_step {
    enum host_action action;
    struct primitive primitive; /* `to` is the type of every step that has a value */
    uint32_t operand_count, operands[3];
    uint32_t slot, component;
    ir_scalar constant;
};

struct host_plan {
    ARRAY(struct host_input) inputs;
    ARRAY(struct host_output) outputs;
    ARRAY(struct host_value) values;
    ARRAY(struct host_step) steps;
    ARRAY(struct host_texture) textures;
};

static inline unsigned host_count_components(const struct host_input *input)
{
    return (unsigned)input->rows * input->columns;
}

/* Returns the host's index for the IR's `component` of `input`. */
static inline unsigned host_map_component(const struct host_input *input, unsigned component)
{
    return input->transposed ? component % input->columns * input->rows + component / input->columns
                             : component;
}

/* The file extensions, such as `vert`. */
extern const char *const host_stage_names[STAGE_COUNT];

static inline struct scalar_type host_get_type(enum ir_kind kind)
{
    return (struct scalar_type){(uint8_t)kind, 32};
}

static inline uint32_t host_clamp_index(ir_scalar index, uint32_t length)
{
    return (uint32_t)MIN(MAX(index.i, 0), (int64_t)length - 1);
}

uint32_t host_count_elements(const struct host_input *input);
/* Returns `name` with the stage prefix of `input`, if any. */
const char *host_qualify_name(struct arena *arena, const struct host_input *input, const char *name);
/* Returns a name such as `lights[2].color`, without the stage prefix. */
const char *host_get_element_name(struct arena *arena, const struct host_input *input, uint32_t element);

/* The storage for host_run, which allocates nothing. */
struct host_machine {
    const struct host_plan *plan;
    ir_scalar **inputs;  /* by input, then element, then component; initially `initial` */
    bool **was_read;     /* by input and element: whether any run has read it */
    ir_scalar **outputs; /* by output, with four components per element */
    ir_scalar *registers;
    uint32_t *loop_starts;
};

struct host_machine *host_create_machine(struct arena *arena, const struct host_plan *plan);
void host_run(struct host_machine *machine);

#endif
