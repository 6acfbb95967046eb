/* Writes IR_COMPOSE as a swizzle, a column, a splat or a constructor. */
#include "passes/ir/write/writer.h"

/* One argument of a constructor: components from one column of one operand, or a single constant. */
struct component_run {
    const ir_value *source; /* null for a constant */
    unsigned operand, column, count;
    uint32_t rows[4];
    ir_scalar constant;
};

/* Returns the component to write for `row` of the column at `first`. A dead undefined component takes the
 * value of a neighbor, which extends that neighbor's run. */
static unsigned choose_component(const ir_value *value, unsigned first, unsigned row)
{
    for (unsigned step = 0; step < value->type->rows && !(value->live >> (first + row) & 1); step++) {
        unsigned other = first + (step <= row ? row - step : step);
        if (!ir_is_undefined(ir_get_operand(value, value->swizzle[other].operand)))
            return other;
    }
    return first + row;
}

static unsigned find_runs(const ir_value *value, unsigned column, struct component_run *runs)
{
    unsigned count = 0, first = column * value->type->rows;
    for (unsigned row = 0; row < value->type->rows; row++) {
        struct ir_swizzle_source selector = value->swizzle[choose_component(value, first, row)];
        const ir_value *source = ir_get_operand(value, selector.operand);
        if (source->op == IR_CONSTANT || ir_is_undefined(source)) {
            ir_scalar constant =
                source->op == IR_CONSTANT ? source->constant[selector.component] : (ir_scalar){};
            runs[count++] = (struct component_run){.count = 1, .constant = constant};
            continue;
        }
        unsigned source_column = selector.component / source->type->rows;
        if (!count || runs[count - 1].source != source || runs[count - 1].column != source_column)
            runs[count++] = (struct component_run){
                .source = source, .operand = selector.operand, .column = source_column};
        struct component_run *run = &runs[count - 1];
        run->rows[run->count++] = selector.component % source->type->rows;
    }
    return count;
}

void count_compose_uses(const ir_value *value, unsigned *uses)
{
    for (unsigned column = 0; column < value->type->columns; column++) {
        struct component_run runs[4];
        unsigned count = find_runs(value, column, runs);
        for (unsigned i = 0; i < count; i++)
            if (runs[i].source)
                uses[runs[i].operand]++;
    }
}

uint32_t write_splat(ir_writer *writer, uint32_t scalar, const ir_type *type)
{
    uint32_t parts[] = {scalar, scalar, scalar, scalar};
    return type->rows == 1 ? scalar : write_op(writer, SpvOpCompositeConstruct, type, parts, type->rows);
}

uint32_t write_shuffle(ir_writer *writer, uint32_t id, const ir_type *type, const uint32_t *rows)
{
    if (type->rows == 1)
        return write_op(writer, SpvOpCompositeExtract, type, WORDS(id, rows[0]));
    uint32_t words[] = {id, id, rows[0], rows[1], rows[2], rows[3]};
    return write_op(writer, SpvOpVectorShuffle, type, words, 2 + type->rows);
}

uint32_t write_extract(ir_writer *writer, uint32_t id, const ir_type *type, uint32_t index)
{
    return write_op(writer, SpvOpCompositeExtract, ir_get_part_type(writer->module, type, index),
                    WORDS(id, index));
}

static uint32_t write_run(ir_writer *writer, const ir_type *result_type, const struct component_run *run,
                          const spirv_value *operands)
{
    const ir_type *type = ir_resize_type(writer->module, result_type, run->count);
    if (!run->source)
        return write_components(writer, type, &run->constant);
    const ir_type *from = run->source->type;
    uint32_t id = operands[run->operand].id;
    if (from->components == 1)
        return write_splat(writer, id, type);
    if (is_matrix(from))
        id = write_extract(writer, id, from, run->column);
    bool is_identity = run->count == from->rows;
    for (unsigned i = 0; i < run->count; i++)
        is_identity &= run->rows[i] == i;
    return is_identity ? id : write_shuffle(writer, id, type, run->rows);
}

uint32_t write_compose(ir_writer *writer, const ir_value *value, const spirv_value *operands)
{
    const ir_type *type = value->type;
    uint32_t columns[4] = {};
    for (unsigned column = 0; column < type->columns; column++) {
        struct component_run runs[4];
        uint32_t parts[4] = {};
        unsigned count = find_runs(value, column, runs);
        for (unsigned i = 0; i < count; i++)
            parts[i] = write_run(writer, type, &runs[i], operands);
        columns[column] = count == 1
                              ? parts[0]
                              : write_op(writer, SpvOpCompositeConstruct,
                                         ir_resize_type(writer->module, type, type->rows), parts, count);
    }
    return is_matrix(type) ? write_op(writer, SpvOpCompositeConstruct, type, columns, type->columns)
                           : columns[0];
}
