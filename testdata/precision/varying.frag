// The range of `shade` comes from the vertex stage.
// RUN(linked): --only precision --target mali --link
// RUN(alone): --only precision --target mali
// FACT: texture * format rgba8
// FIRES(linked): half-varying 1
// FIRES(alone): half-varying 0
// CHECK(linked): mediump vec4 shade;
// CHECK-COUNT: 0 mediump vec2 uv
#version 300 es
precision highp float;
uniform highp sampler2D image;
in vec4 shade;
in vec2 uv;
out vec4 colour;

void main()
{
    vec4 base = texture(image, uv);
    colour = base * shade * 0.5 + base * base * 0.25;
}
