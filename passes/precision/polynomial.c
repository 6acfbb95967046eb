/* Replaces a special function on a proved range with a polynomial, where that is cheaper on the target. */
#include "passes/analysis/cost.h"
#include "passes/precision/internal.h"
#include "passes/support/text.h"

#include <string.h>

enum { MAX_TERMS = 8, SAMPLE_COUNT = 512, MAX_CANDIDATES = 64 };
/* Special functions run in parallel with other arithmetic, so a polynomial must be this much cheaper. */
constexpr double MIN_SPEEDUP = 1.25;

enum fit_form {
    FORM_PLAIN, /* p(x) */
    FORM_EVEN,  /* p(x * x) */
    FORM_ODD,   /* x * p(x * x) */
    FORM_SQRT,  /* sqrt(1 - x) * p(x), which approximates acos up to 1 */
};

struct polynomial_fit {
    ir_value *value;
    double low, high, exponent;
    enum fit_form form;
    unsigned term_count;
    double coefficients[MAX_TERMS];
    double error, saving;
};

/* The operations, other than pow, that a polynomial may replace. */
static double (*const functions[IR_OP_COUNT])(double) = {
    [IR_SIN] = sin,   [IR_COS] = cos,   [IR_EXP] = exp,   [IR_EXP2] = exp2, [IR_LOG] = log,
    [IR_LOG2] = log2, [IR_ASIN] = asin, [IR_ACOS] = acos, [IR_ATAN] = atan};

static double evaluate_exact(const struct polynomial_fit *fit, double x)
{
    return fit->value->op == IR_POW ? pow(x, fit->exponent) : functions[fit->value->op](x);
}

static bool is_squared(enum fit_form form)
{
    return form == FORM_EVEN || form == FORM_ODD;
}

static double evaluate_factor(enum fit_form form, double x)
{
    return form == FORM_ODD ? x : form == FORM_SQRT ? sqrt(1 - x) : 1;
}

/* Evaluates `fit` at `x` in fp32, as the shader does. */
static double evaluate_fit(const struct polynomial_fit *fit, double x)
{
    float variable = (float)(is_squared(fit->form) ? x * x : x), sum = 0;
    for (unsigned term = fit->term_count; term-- > 0;)
        sum = sum * variable + (float)fit->coefficients[term];
    return sum * evaluate_factor(fit->form, x);
}

/* Sets the coefficients of `fit` to interpolate the function at Chebyshev nodes, by divided differences. */
static void interpolate_function(struct polynomial_fit *fit)
{
    double radius = MAX(-fit->low, fit->high), nodes[MAX_TERMS], differences[MAX_TERMS];
    double low = is_squared(fit->form) ? 0 : fit->low,
           high = is_squared(fit->form) ? radius * radius : fit->high;
    unsigned n = fit->term_count;
    for (unsigned i = 0; i < n; i++) {
        nodes[i] = (low + high) / 2 + (high - low) / 2 * cos(M_PI * (i + 0.5) / n);
        double x = is_squared(fit->form) ? sqrt(nodes[i]) : nodes[i];
        differences[i] = evaluate_exact(fit, x) / evaluate_factor(fit->form, x);
    }
    for (unsigned order = 1; order < n; order++)
        for (unsigned i = n - 1; i >= order; i--)
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
    memset(fit->coefficients, 0, sizeof fit->coefficients);
    for (unsigned i = n; i-- > 0;) {
        for (unsigned power = n - 1; power > 0; power--)
            fit->coefficients[power] = fit->coefficients[power - 1] - nodes[i] * fit->coefficients[power];
        fit->coefficients[0] = differences[i] - nodes[i] * fit->coefficients[0];
    }
}

struct fit_bounds {
    double error, low, high, exact_low, exact_high;
};

static struct fit_bounds sample_fit(const struct polynomial_fit *fit)
{
    struct fit_bounds bounds = {0, INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int i = 0; i <= SAMPLE_COUNT; i++) {
        double x = fit->low + (fit->high - fit->low) * (1 - cos(M_PI * i / SAMPLE_COUNT)) / 2;
        double y = evaluate_fit(fit, MIN(x, fit->high)), exact = evaluate_exact(fit, MIN(x, fit->high));
        bounds = (struct fit_bounds){isfinite(y - exact) ? MAX(bounds.error, fabs(y - exact)) : INFINITY,
                                     MIN(bounds.low, y), MAX(bounds.high, y), MIN(bounds.exact_low, exact),
                                     MAX(bounds.exact_high, exact)};
    }
    return bounds;
}

/* Scales `fit` into the range of the function, which later code may rely on, and sets its error. Returns
 * whether it now stays in that range. */
static bool scale_into_range(struct polynomial_fit *fit)
{
    struct fit_bounds bounds = sample_fit(fit);
    double exact_magnitude = MAX(-bounds.exact_low, bounds.exact_high);
    double margin = 0.02 * bounds.error + 1e-6 * exact_magnitude, scale, shift = 0;
    if (fit->form == FORM_PLAIN || fit->form == FORM_EVEN) {
        double low = MAX(bounds.low, bounds.exact_low + margin);
        scale = (MIN(bounds.high, bounds.exact_high - margin) - low) / (bounds.high - bounds.low);
        shift = low - scale * bounds.low;
    } else {
        scale = MIN(1, (exact_magnitude - margin) / MAX(-bounds.low, bounds.high));
    }
    for (unsigned term = 0; term < fit->term_count; term++)
        fit->coefficients[term] = scale * fit->coefficients[term] + (term == 0 ? shift : 0);
    bounds = sample_fit(fit);
    fit->error = 1.02 * bounds.error + 1e-6 * MAX(-bounds.low, bounds.high);
    return bounds.low >= bounds.exact_low && bounds.high <= bounds.exact_high;
}

static bool is_form_applicable(enum fit_form form, enum ir_op op)
{
    return form == FORM_PLAIN || (form == FORM_EVEN && op == IR_COS) ||
           (form == FORM_SQRT && op == IR_ACOS) ||
           (form == FORM_ODD && (op == IR_SIN || op == IR_ASIN || op == IR_ATAN));
}

/* Sets `best` to the cheapest polynomial within `max_error`, and returns whether a profitable one exists. */
static bool find_fit(const struct target *target, struct polynomial_fit *best, double max_error)
{
    double before = (double)best->value->cost / count_live(best->value), cheapest = before / MIN_SPEEDUP;
    struct polynomial_fit fit = *best;
    for (fit.form = FORM_PLAIN; fit.form <= FORM_SQRT; fit.form++) {
        if (!is_form_applicable(fit.form, fit.value->op))
            continue;
        double extra = fit.form == FORM_SQRT ? target->special_cost + 2 : fit.form;
        for (unsigned n = 2; n <= MAX_TERMS && n - 1 + extra < cheapest; n++) {
            fit.term_count = n;
            interpolate_function(&fit);
            if (!scale_into_range(&fit) || !(fit.error <= max_error))
                continue;
            cheapest = n - 1 + extra;
            fit.saving = (before - cheapest) * count_live(fit.value) * get_frequency(target, fit.value);
            *best = fit;
        }
    }
    return best->term_count > 0;
}

/* Sets the domain of `fit` for `value`. Returns false if no polynomial can replace `value`. */
static bool init_fit(struct ranges *ranges, ir_value *value, struct polynomial_fit *fit)
{
    bool special = value->op == IR_POW || functions[value->op];
    if (!special || !ir_is_float32(value->type) || value->precision != IR_HIGH)
        return false;
    *fit = (struct polynomial_fit){.value = value, .low = INFINITY, .high = -INFINITY};
    ir_each_component (component, get_live_mask(value)) {
        struct range x = get_component_range(ranges, value->operands[0], component, nullptr);
        fit->low = MIN(fit->low, x.outer_low);
        fit->high = MAX(fit->high, x.outer_high);
    }
    if (value->op == IR_POW && (fit->low < 0 || !ir_get_splat(value->operands[1], &fit->exponent)))
        return false;
    return fit->low < fit->high && isfinite(fit->high - fit->low) &&
           isfinite(evaluate_exact(fit, fit->low) + evaluate_exact(fit, fit->high));
}

static ir_value *build_polynomial(ir_module *module, const struct polynomial_fit *fit)
{
    ir_builder builder = ir_builder_at(module, fit->value), *b = &builder;
    ir_value *x = ir_get_operand(fit->value, 0),
             *variable = is_squared(fit->form) ? ir_op2(b, IR_MUL, x, x) : x;
    ir_value *sum = ir_splat(module, x->type, fit->coefficients[fit->term_count - 1]);
    for (unsigned term = fit->term_count - 1; term-- > 0;)
        sum = ir_op2(b, IR_ADD, ir_op2(b, IR_MUL, sum, variable),
                     ir_splat(module, x->type, fit->coefficients[term]));
    if (fit->form == FORM_SQRT)
        return ir_op2(b, IR_MUL, sum, ir_op1(b, IR_SQRT, ir_op2(b, IR_SUB, ir_splat(module, x->type, 1), x)));
    return fit->form == FORM_ODD ? ir_op2(b, IR_MUL, sum, x) : sum;
}

double use_polynomials(struct program *program, ir_module *module, double budget)
{
    const struct target *target = program->options->target;
    struct ranges *ranges = analyze_ranges(program, module),
                  *permitted = analyze_permitted_ranges(program, module);
    struct error_gains gains = {};
    struct polynomial_fit fits[MAX_CANDIDATES];
    unsigned count = 0, attempt_count = 0;
    ir_each (value, module) {
        if (attempt_count == MAX_CANDIDATES || !init_fit(ranges, value, &fits[count]) ||
            get_frequency(target, value) == 0)
            continue;
        if (!gains.by_component)
            gains = analyze_gains(module->arena, program, module, permitted, (struct gain_options){});
        if (isinf(get_error_gain(&gains, value)))
            continue;
        attempt_count++;
        struct polynomial_fit probe = fits[count];
        count += find_fit(target, &probe, budget / get_error_gain(&gains, value));
    }
    if (count == 0)
        return 0;

    /* Each fit gets an equal share of the budget that the earlier ones left. */
    double *added = arena_new(module->arena, double, module->value_count), remaining = budget;
    for (unsigned i = 0; i < count; i++) {
        double gain = get_error_gain(&gains, fits[i].value);
        if (find_fit(target, &fits[i], remaining / (count - i) / gain)) {
            added[fits[i].value->id] = fits[i].error;
            remaining -= gain * fits[i].error;
        }
    }
    double error = predict_error(program, module, permitted, (struct error_sources){.added = added}).error;
    if (error == 0 || error > budget)
        return 0;
    for (const struct polynomial_fit *fit = fits; fit < fits + count; fit++) {
        if (!fit->term_count)
            continue;
        ir_value *polynomial = build_polynomial(module, fit);
        const char *message = arena_printf(
            module->arena, "on [%.3g, %.3g] a polynomial is cheaper than %s, and within %.2g of it", fit->low,
            fit->high, ir_ops[fit->value->op].name, fit->error);
        program_report(program, module,
                       (struct finding){.rule = &precision_rules[RULE_POLYNOMIAL],
                                        .before = fit->value,
                                        .after = polynomial,
                                        .message = message,
                                        .saving = fit->saving});
        ir_replace(fit->value, polynomial);
    }
    return error;
}
