/* Declarations private to the SPIR-V writer. In this directory, "Cross" is SPIRV-Cross. */
#ifndef SHADERHONE_WRITER_H
#define SHADERHONE_WRITER_H

#include "passes/ir/internal.h"
#include "passes/ir/write/write.h"

typedef ARRAY(uint32_t) word_array;

/* Expands to the two arguments `words, count`. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

enum placement {
    PLACEMENT_NONE,      /* unused, or a statement */
    PLACEMENT_INLINE,    /* repeated in each expression that uses it */
    PLACEMENT_TEMPORARY, /* computed once, at its position in the block */
    PLACEMENT_VARIABLE,  /* a phi */
};

/* The precision of an expression in the output. An operation has the highest rank of its operands. */
enum rank { RANK_NONE, RANK_LOW, RANK_MEDIUM, RANK_HIGH };

typedef struct {
    uint32_t id;
    enum rank rank;
} spirv_value;

struct phi_copy {
    ir_value *phi, *value;
};
typedef ARRAY(struct phi_copy) phi_copies;

/* How one IR value is written. */
typedef struct {
    enum placement placement;
    spirv_value result;

    /* Side effects and block boundaries divide the code into regions, within which any value may move. */
    uint32_t region;
    uint32_t use_count;   /* how often it would be written inline */
    const ir_value *root; /* the statement that contains its last use */
    uint32_t size;        /* the number of operations in its expression */
    bool conditional;     /* used in an operand that the language may skip */
    bool assigned;        /* used as the whole right side of an assignment */
    bool precedes_loop;   /* a read before a loop that uses it */
    bool under_precise, feeds_index;
    bool index_expression; /* made of constants and loop counters */
    bool elided;           /* an if or a jump that a `for` header or an earlier assignment replaces */

    ir_value *leader;    /* of a phi: the phi whose variable it shares */
    uint32_t copy_round; /* of a phi: ir_writer.copy_round at its last assignment */
    phi_copies copies;   /* written before a jump or a construct */
    struct ir_loop_info *counted;
    uint32_t merge_label, continue_label;

    spirv_value cast; /* the same value at another precision */
    const ir_block *cast_block;
} value_plan;

typedef struct {
    struct arena *arena;
    ir_module *module;
    const struct map *narrow_names;
    bool hlsl;
    bool for_source, code_only; /* not WRITE_MODULE; WRITE_CODE */
    bool has_qualifiers;        /* the language has precision qualifiers, which the caller inserts */
    bool webgl_rules;           /* loops and indices must keep the forms of ES 100 */
    bool lacks_array_values;    /* arrays can only be indexed, as in ES 100 and GLSL 110 */
    bool has_switch;
    bool in_parts; /* see write_body */
    size_t construct_count, part_construct_count;
    word_array parts;

    word_array capabilities, imports, strings, names, annotations, globals, functions, locals, code,
        interface;
    ARRAY(struct spirv_symbol) symbols;
    struct map cache;                           /* the ids of types, constants, strings and built-in stubs */
    struct ir_source_location location;         /* of the value being written */
    struct ir_source_location written_location; /* of the OpLine in effect */
    value_plan *plans;
    uint32_t *type_ids, *variable_ids;
    size_t type_capacity;
    uint32_t standard_set;

    const ir_block *block;
    uint32_t copy_round;
} ir_writer;

static inline value_plan *get_plan(const ir_writer *writer, const ir_value *value)
{
    return &writer->plans[value->id];
}

static inline enum rank get_rank(enum ir_precision precision)
{
    return (enum rank)(RANK_HIGH - precision);
}

static inline bool is_matrix(const ir_type *type)
{
    return type->columns > 1;
}

static inline bool is_pure_opaque(const ir_value *value, SpvOp opcode)
{
    return value->op == IR_OPAQUE_PURE && value->opaque->opcode == opcode;
}

/* write.c */
uint32_t allocate_id(ir_writer *writer);
void append_words(ir_writer *writer, word_array *section, const uint32_t *words, size_t count);
void write_words(ir_writer *writer, word_array *section, SpvOp opcode, const uint32_t *words, size_t count);
/* Writes an instruction without a result to the current function. */
#define WRITE_VOID_OP(writer, opcode, ...) write_words(writer, &(writer)->code, opcode, WORDS(__VA_ARGS__))
/* Writes an instruction whose last operand is `string`. */
void write_string(ir_writer *writer, word_array *section, SpvOp opcode, const uint32_t *words, size_t count,
                  const char *string);
void write_capability(ir_writer *writer, SpvCapability capability);
/* Writes an instruction to the current function, and returns its result id. `opcode` may have IR_EXTENDED. */
uint32_t write_op(ir_writer *writer, uint32_t opcode, const ir_type *type, const uint32_t *operands,
                  size_t count);
/* Records the name and qualifiers of `id`, and writes them unless the form is WRITE_CODE. */
void write_symbol(ir_writer *writer, uint32_t id, struct spirv_symbol symbol);
void write_precision(ir_writer *writer, uint32_t id, const ir_type *type, enum ir_precision precision);

/* declare.c. Each write_ function returns an id. */
uint32_t write_type(ir_writer *writer, const ir_type *type);
uint32_t write_pointer_type(ir_writer *writer, const ir_type *type, SpvStorageClass storage);
/* `opcode` is OpString or OpExtInstImport. */
uint32_t write_string_id(ir_writer *writer, SpvOp opcode, const char *string);
uint32_t write_components(ir_writer *writer, const ir_type *type, const ir_scalar *components);
uint32_t write_int_constant(ir_writer *writer, int64_t number);
/* `value` has no block. */
uint32_t write_constant(ir_writer *writer, ir_value *value);
uint32_t write_undefined(ir_writer *writer, const ir_type *type, enum ir_precision precision);
uint32_t write_variable(ir_writer *writer, const ir_variable *variable);
uint32_t write_local(ir_writer *writer, const ir_type *type, const char *name, enum ir_precision precision);
/* Ends the current function. */
uint32_t write_function(ir_writer *writer, struct spirv_symbol symbol);
/* Calls a built-in function of the output language. Only for WRITE_CODE. */
uint32_t write_builtin_call(ir_writer *writer, const char *name, const ir_type *type,
                            const ir_type *const *types, const uint32_t *arguments, size_t count);
SpvStorageClass get_written_storage(const ir_writer *writer, const ir_variable *variable);
/* Whether the table `variable` is written as assignments: in a dialect without array constructors, or if it
 * is short and the source assigned it, since an out-of-bounds read of a constant table gives other values. */
bool is_filled_by_code(const ir_writer *writer, const ir_variable *variable);

/* arrays.c */
/* Whether `type` has `kind`, or has a member or element of that kind at any depth. */
bool contains_type_kind(const ir_type *type, enum ir_kind kind);
/* Returns `module`, or a copy of it in which no load, store or select has a type that contains an array. */
ir_module *split_array_operations(ir_module *module);

/* plan.c */
void plan_spirv_values(ir_writer *writer);

/* expression.c */
spirv_value write_use(ir_writer *writer, ir_value *value);
/* Computes `value` in the current block, and records the result if it is a temporary. */
void write_statement(ir_writer *writer, ir_value *value);
/* Copies `id`, the result of `value`, to a temporary with the precision `rank`. */
spirv_value write_temporary(ir_writer *writer, const ir_value *value, uint32_t id, enum rank rank);
/* Whether the declaration of `name` may have a lower precision than `precision`. */
bool may_be_narrower(const ir_writer *writer, const char *name, enum ir_precision precision);

/* compose.c */
uint32_t write_splat(ir_writer *writer, uint32_t scalar, const ir_type *type);
/* Selects the `rows` of the vector `id` as a value of `type`. */
uint32_t write_shuffle(ir_writer *writer, uint32_t id, const ir_type *type, const uint32_t *rows);
/* Extracts the column or component `index` from `id`, which has `type`. */
uint32_t write_extract(ir_writer *writer, uint32_t id, const ir_type *type, uint32_t index);
/* Adds to `uses` how often each operand of the IR_COMPOSE `value` is written. */
void count_compose_uses(const ir_value *value, unsigned *uses);
uint32_t write_compose(ir_writer *writer, const ir_value *value, const spirv_value *operands);

/* opaque.c */
/* Writes an aggregate, a store or an opaque instruction as `opcode`, with its operands unchanged. */
spirv_value write_verbatim(ir_writer *writer, const ir_value *value, SpvOp opcode);
spirv_value write_opaque(ir_writer *writer, const ir_value *value);

/* texture.c */
spirv_value write_texture(ir_writer *writer, const ir_value *value);

/* flow.c */
void write_body(ir_writer *writer);

#endif
