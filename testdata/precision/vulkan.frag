// RUN(relaxed): --only precision --target adreno
// RUN(explicit): --only precision --target rdna2 --explicit-fp16 --max-error 1/128
// FACT: texture * format rgba8
// FACT: uniform tint range 0 1
// FIRES: half-precision 1
// CHECK(relaxed): mediump vec4
// CHECK-COUNT(relaxed): 0 f16vec4
// CHECK(explicit): GL_EXT_shader_explicit_arithmetic_types_float16
// CHECK(explicit): f16vec4
#version 450
layout(set = 0, binding = 0) uniform sampler2D image;
layout(set = 0, binding = 1) uniform sampler2D overlay;
layout(push_constant) uniform Constants { vec4 tint; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    vec4 base = texture(image, uv), detail = texture(overlay, uv);
    vec4 lit = base * tint * 0.5 + detail * 0.25;
    vec4 screened = lit + base * (1.0 - lit) * 0.25;
    vec4 curved = screened * screened * (0.75 - 0.25 * screened);
    curved = max(curved * detail, min(lit, base) * 0.25);
    colour = min(curved * 0.5 + lit * 0.125, max(base, detail));
}
