// RUN(turing): --only precision --target turing --max-error 1/128
// RUN(mali): --only precision --target mali --max-error 1/128
// RUN(fx): --only precision --target geforce-fx --max-error 1/64
// RUN(ampere): --only precision --target ampere
// RUN(ada): --only precision --target ada
// RUN(pascal): --only precision --target pascal
// RUN(generic): --only precision
// RUN(exact): --only precision --target mali --exact
// RUN(tight): --only precision --target mali --max-error 0.00001
// FACT: texture * format rgba8
// FACT: uniform tint range 0 1
// FIRES(turing,mali,fx): half-precision 1
// FIRES(fx): fixed-point 1
// FIRES(mali): fixed-point 0
// NOTE(ampere,ada,pascal): fp16 is no faster than fp32
// UNCHANGED(ampere,ada,pascal,generic,exact,tight)
#version 300 es
precision highp float;
uniform highp sampler2D image, overlay;
uniform vec4 tint;
in vec2 uv;
out vec4 colour;

// CHECK(turing,mali): main()
// CHECK(turing,mali): mediump vec4
// CHECK(fx): lowp vec4
void main()
{
    vec4 base = texture(image, uv), detail = texture(overlay, uv);
    vec4 lit = base * tint * 0.5 + detail * 0.25;
    vec4 screened = lit + base * (1.0 - lit) * 0.25;
    colour = screened * detail.a + lit * 0.125;
}
