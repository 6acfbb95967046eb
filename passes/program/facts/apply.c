/* Applies one statement to the facts of one item. */
#include "passes/program/facts/statement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *check_constants(const struct fact_statement *statement, const struct fact_item *item,
                                   const struct name_match *match)
{
    size_t count = statement->constants.count;
    bool has_valid_count = count <= 1 || count == match->component_count;
    if (count > match->component_count) /* one number for each component of each element */
        has_valid_count = match->whole_array &&
                          (item->array_length ? count == (size_t)item->array_length * match->component_count
                                              : count % match->component_count == 0);
    if (!has_valid_count)
        return "`constant` needs one number, or one for each component";
    for (size_t i = 0; i < count; i++) {
        double number = statement->constants.items[i];
        if (item->kind == IR_BOOL && number != 0 && number != 1)
            return "a bool is `true` or `false`";
        if (item->kind == IR_INT && (number != floor(number) || number < INT32_MIN || number > INT32_MAX))
            return "an int holds whole numbers of 32 bits";
        if (item->kind == IR_UINT && (number != floor(number) || number < 0 || number > UINT32_MAX))
            return "a uint holds whole numbers of 32 bits, none negative";
    }
    return nullptr;
}

const char *check_statement(const struct fact_statement *statement, const struct fact_item *item,
                            const struct name_match *match)
{
    bool float_vector = item->kind == IR_FLOAT && !item->is_matrix;
    if ((statement->unit || statement->axis) && (!float_vector || match->component_count < 2))
        return "`unit` and `axis` need a vector of floats";
    if (statement->common.format && item->kind != IR_FLOAT)
        return "no `format` holds integers";
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        if (!statement->measures[measure].textures)
            continue;
        if (measure == MEASURE_SIZE ? item->is_matrix || item->kind == IR_BOOL : !float_vector)
            return "a measure of a texture needs a float or a vector";
        if (statement->measures[measure].axis != EACH_AXIS && match->component_count != 1)
            return "a width or height is one number; select a component, as in `.x`";
        if (match->component_count > 3 || (measure == MEASURE_TEXEL_STEP && match->component_count != 2))
            return "select one component for each axis of the texture, as in `.xy`";
    }
    return check_constants(statement, item, match);
}

static void set_range(struct fact *fact, unsigned component, double low, double high, bool constant)
{
    fact->low[component] = low;
    fact->high[component] = high;
    fact->ranged_components |= 1u << component;
    fact->constant_components &= ~(1u << component);
    fact->constant_components |= (unsigned)constant << component;
}

static void apply_constants(const struct fact_statement *statement, const struct fact_item *item,
                            const struct name_match *match, struct fact *fact)
{
    size_t count = statement->constants.count, first = 0, end = count;
    const char *index = count > match->component_count ? strrchr(item->name, '[') + 1 : "]";
    if (*index != ']') {
        first = strtoul(index, nullptr, 10) * match->component_count;
        end = MIN(count, first + match->component_count);
    }
    for (unsigned i = 0; i < match->component_count && first < end; i++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t j = count == 1 ? 0 : first + i; j < end; j += match->component_count) {
            low = fmin(low, statement->constants.items[j]);
            high = fmax(high, statement->constants.items[j]);
        }
        set_range(fact, match->components[i], low, high, low == high);
    }
}

static void merge_properties(struct fact *fact, const struct fact *from)
{
    fact->format = from->format ? from->format : fact->format;
    fact->filter = from->filter ? from->filter : fact->filter;
    fact->wrap = from->wrap ? from->wrap : fact->wrap;
    if (from->size[0])
        memcpy(fact->size, from->size, sizeof fact->size);
    fact->per_instance |= from->per_instance;
    fact->single_level |= from->single_level;
    fact->always_bound |= from->always_bound;
    fact->centered |= from->centered;
    fact->in_bounds |= from->in_bounds;
    fact->unblended |= from->unblended;
}

/* Removes from `fact` what is not true of `other`. */
static void intersect_facts(struct fact *fact, const struct fact *other)
{
    fact->ranged_components &= other->ranged_components;
    fact->constant_components &= other->constant_components;
    ir_each_component (component, fact->ranged_components) {
        fact->low[component] = fmin(fact->low[component], other->low[component]);
        fact->high[component] = fmax(fact->high[component], other->high[component]);
        if (fact->low[component] != fact->high[component])
            fact->constant_components &= ~(1u << component);
    }
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        for (int component = 0; component < 4; component++)
            if (fact->measures[measure][component].textures != other->measures[measure][component].textures)
                fact->measures[measure][component].textures = nullptr;
    fact->unit_components = fact->unit_components == other->unit_components ? fact->unit_components : 0;
    fact->axis_components = fact->axis_components == other->axis_components ? fact->axis_components : 0;
    fact->format = fact->format == other->format ? fact->format : nullptr;
    fact->filter = fact->filter == other->filter ? fact->filter : FILTER_UNKNOWN;
    fact->wrap = fact->wrap == other->wrap ? fact->wrap : WRAP_UNKNOWN;
    if (memcmp(fact->size, other->size, sizeof fact->size) != 0)
        memset(fact->size, 0, sizeof fact->size);
    fact->per_instance &= other->per_instance;
    fact->single_level &= other->single_level;
    fact->always_bound &= other->always_bound;
    fact->centered &= other->centered;
    fact->in_bounds &= other->in_bounds;
    fact->unblended &= other->unblended;
}

void apply_statement(const struct fact_statement *statement, const struct fact_item *item,
                     const struct name_match *match, struct fact *fact)
{
    struct fact previous = *fact;
    if (statement->resets)
        *fact = (struct fact){};
    if (statement->unit || statement->axis)
        fact->unit_components = fact->axis_components = 0;
    for (unsigned i = 0; i < match->component_count; i++) {
        unsigned component = match->components[i];
        if (statement->has_range)
            set_range(fact, component, statement->low, statement->high, false);
        fact->unit_components |= (unsigned)(statement->unit || statement->axis) << component;
        fact->axis_components |= (unsigned)statement->axis << component;
        for (int measure = 0; measure < MEASURE_COUNT; measure++) {
            if (!statement->measures[measure].textures)
                continue;
            int axis = statement->measures[measure].axis;
            if (axis == EACH_AXIS)
                axis = match->component_count == 1 ? AXIS_BOTH : (int)i;
            fact->measures[measure][component].textures = statement->measures[measure].textures;
            fact->measures[measure][component].axis = (uint8_t)axis;
        }
    }
    apply_constants(statement, item, match, fact);
    merge_properties(fact, &statement->common);
    if (match->kind == MATCH_SOME_ELEMENTS)
        intersect_facts(fact, &previous);
}
