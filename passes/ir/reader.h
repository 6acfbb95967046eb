/* Declarations private to the SPIR-V reader. */
#ifndef SHADERHONE_IR_READER_H
#define SHADERHONE_IR_READER_H

#include "passes/ir/internal.h"

/* The words of one instruction, including the first. `count` is 0 for no instruction. */
typedef struct {
    const uint32_t *data;
    uint32_t count;
    SpvOp opcode;
} word_span;

/* What the reader knows about one SPIR-V id. */
typedef struct {
    const ir_type *type; /* of a pointer type: the pointee */
    ir_value *value;
    ir_variable *variable; /* of an OpPhi */
    const char *name;      /* also the text of an OpString or OpExtInstImport */
    ir_decorations decorations;
    ARRAY(word_span) member_names;
    word_span start; /* the OpLabel or OpFunction */
    ir_block *block; /* this and `after`: the position of the value's definition */
    ir_value *after;
    const struct ir_call *phi_call; /* the inlined call that `variable` belongs to */
    SpvStorageClass storage;
    enum ir_precision precision;
    bool is_pointer, precise, nonuniform, is_inlining;
    bool is_stored; /* the id itself is the target of an OpStore */
} id_info;

/* A call that is being inlined. */
struct inline_frame {
    const struct ir_call *call;
    ir_block *block;
    ir_variable *result, *returned;
    unsigned return_count;
};

enum { HEADER_WORDS = 5, MAX_ALU_OPCODES = 256 };
struct alu_opcode {
    uint8_t op;
    uint8_t kinds; /* mask of the enum ir_kind that the opcode is for */
};

typedef struct {
    struct arena *arena;
    ir_module *module;
    const struct ir_read_options *options;
    const uint32_t *words;
    size_t word_count;
    id_info *ids;
    uint32_t bound;
    uint8_t *word_is_id;                       /* computed for the first opaque instruction */
    struct alu_opcode alu[2][MAX_ALU_OPCODES]; /* core, then GLSL.std.450 */
    struct map specs;                          /* anonymous specialization constants, by their words */
    ir_builder b;
    struct inline_frame *frame;
    size_t instruction_count;
    uint32_t entry_id;
    word_span local_size; /* the OpExecutionModeId */
    bool has_named_source;
    ARRAY(word_span) id_decorations; /* OpDecorateId, whose operands are defined later */
} ir_reader;

word_span read_next(const ir_reader *reader, word_span previous);
/* These read word `index` of `words`, and fail if it is missing or of the wrong kind. */
uint32_t read_word(const ir_reader *reader, word_span words, unsigned index);
id_info *read_id(const ir_reader *reader, word_span words, unsigned index);
const ir_type *read_type(const ir_reader *reader, word_span words, unsigned index);
ir_value *read_value(ir_reader *reader, word_span words, unsigned index);
/* Fails if the id in word `index` has a decoration that its value or variable would lose. */
void reject_decorations(const ir_reader *reader, word_span words, unsigned index);
/* Makes the variable in word `index` start at zero in each iteration of the current loop. */
void read_lifetime_start(ir_reader *reader, word_span words, unsigned index);
/* Defines the result id of `words` as `value`. */
void define_result_id(ir_reader *reader, word_span words, ir_value *value);
/* Builds `op` on the operands from word `first` on, with literals as IR_LITERAL. */
ir_value *read_opaque(ir_reader *reader, word_span words, enum ir_op op, struct ir_opaque instruction,
                      unsigned first);

ir_variable *add_function_variable(ir_reader *reader, const char *name, const ir_type *type);
ir_value *build_variable_load(ir_reader *reader, ir_variable *variable);
void build_variable_store(ir_reader *reader, ir_variable *variable, ir_value *value);
void record_ir_origin(ir_reader *reader, SpvOp opcode, ir_value *value, ir_value *address);

/* Whether `value` is an address, or a handle that is computed from addresses alone. */
bool is_resource(const ir_value *value);
/* Returns `value`, with NonUniform if it is a resource whose `id` or operand has that decoration. */
ir_value *apply_nonuniform(ir_builder *b, const id_info *id, ir_value *value);

/* Reads any instruction of a function body except control flow and calls. */
void read_instruction(ir_reader *reader, word_span words);
/* Inlines `function`. `call` is its OpFunctionCall, or empty for the entry point. */
void read_function(ir_reader *reader, id_info *function, word_span call);

#endif
