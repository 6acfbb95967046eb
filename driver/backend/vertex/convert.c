#include "driver/backend/vertex/convert.h"

#include <math.h>
#include <string.h>

static double decode_half(uint32_t bits)
{
    uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? (1024 + fraction) * 0x1p-25 * (1u << exponent)
                                      : fraction * 0x1p-24;
    return bits & 0x8000 ? -magnitude : magnitude;
}

/* Ties round away from zero, as in the generated code. Masks replace branches, so that loops vectorize. */
static inline uint32_t encode_half(float number)
{
    int32_t bits;
    memcpy(&bits, &number, sizeof bits);
    int32_t magnitude = bits & 0x7fffffff;
    int32_t is_tiny = -(magnitude < 0x38800000), is_huge = -(magnitude >= 0x477ff000),
            is_nan = -(magnitude > 0x7f800000);
    int32_t tiny_bits = magnitude & is_tiny;
    float tiny;
    memcpy(&tiny, &tiny_bits, sizeof tiny);
    int32_t subnormal = ((int32_t)(tiny * 0x1p25f) + 1) >> 1,
            normal = (magnitude - 0x38000000 + 0x1000) >> 13;
    return ((uint32_t)bits >> 16 & 0x8000) |
           (uint32_t)(subnormal | (normal & ~(is_tiny | is_huge)) | (is_huge & 0x7c00) | (is_nan & 0x200));
}

static uint32_t load_bits(unsigned bits, unsigned component, const uint8_t *element)
{
    uint16_t half;
    uint32_t word;
    switch (bits) {
    case 8: return element[component];
    case 16: memcpy(&half, element + 2 * component, sizeof half); return half;
    case 32: memcpy(&word, element + 4 * component, sizeof word); return word;
    default: memcpy(&word, element, sizeof word); return word >> 10 * component & 1023;
    }
}

static inline void store_bits(unsigned bits, unsigned component, uint8_t *element, uint32_t value)
{
    uint16_t half = (uint16_t)value;
    uint32_t word;
    switch (bits) {
    case 8: element[component] = (uint8_t)value; break;
    case 16: memcpy(element + 2 * component, &half, sizeof half); break;
    case 32: memcpy(element + 4 * component, &value, sizeof value); break;
    default:
        memcpy(&word, element, sizeof word);
        word |= (value & 1023) << 10 * component;
        memcpy(element, &word, sizeof word);
    }
}

void vertex_load_components(enum vertex_format format, unsigned component, const uint8_t *elements,
                            size_t stride, size_t count, double *numbers)
{
    const struct format_info info = vertex_formats[format];
    int64_t largest = format_get_max(format, component);
    if (format == FORMAT_FLOAT32) {
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++) {
            float single;
            memcpy(&single, elements + i * stride + component * sizeof single, sizeof single);
            numbers[i] = single;
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = load_bits(info.bits, component, elements + i * stride);
        double integer = (double)(bits > largest ? bits - 2 * (largest + 1) : bits);
        if (info.kind == CLASS_FLOAT)
            numbers[i] = decode_half(bits);
        else
            numbers[i] = info.kind == CLASS_INTEGER   ? integer
                         : integer < -(double)largest ? -1
                                                      : integer / (double)largest;
    }
}

static void encode_floats(unsigned bits, const double *restrict numbers, size_t count,
                          uint32_t *restrict words)
{
    for (size_t i = 0; i < count; i++) {
        float single = (float)numbers[i];
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        words[i] = bits == 32 ? word : encode_half(single);
    }
}

static void encode_integers(enum vertex_format format, unsigned component, const double *restrict numbers,
                            size_t count, uint32_t *restrict words)
{
    const struct format_info *info = &vertex_formats[format];
    double high = format_get_max(format, component), scale = info->kind == CLASS_NORMALIZED ? high : 1;
    double low = !info->is_signed ? 0 : info->kind == CLASS_INTEGER ? -high - 1 : -high;
    double rounded[VERTEX_BATCH];
    for (size_t i = 0; i < count; i++) {
        double number = numbers[i] * scale;
        number = number > low ? number : low;
        number = number < high ? number : high;
        rounded[i] = number + copysign(0.5, number);
    }
    /* Only the signed conversion has a vector instruction on every CPU. */
    for (size_t i = 0; i < count; i++)
        words[i] = format == FORMAT_UINT32 ? (uint32_t)rounded[i] : (uint32_t)(int32_t)rounded[i];
}

static inline void store_words(unsigned bits, unsigned component, const uint32_t *words, size_t count,
                               uint8_t *elements, size_t stride)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        store_bits(bits, component, elements + i * stride, words[i]);
}

void vertex_store_components(enum vertex_format format, unsigned component, const double *numbers,
                             size_t count, uint8_t *elements, size_t stride)
{
    unsigned bits = vertex_formats[format].bits;
    uint32_t words[VERTEX_BATCH];
    if (vertex_formats[format].kind == CLASS_FLOAT)
        encode_floats(bits, numbers, count, words);
    else
        encode_integers(format, component, numbers, count, words);
    /* A constant width moves the switch out of the loop. */
    if (bits == 8)
        store_words(8, component, words, count, elements, stride);
    else if (bits == 16)
        store_words(16, component, words, count, elements, stride);
    else
        store_words(bits, component, words, count, elements, stride);
}
