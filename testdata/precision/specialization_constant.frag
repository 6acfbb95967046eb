// The range must hold for any value that the pipeline gives the constant, so the constant is not folded.
// RUN: --only specialize,precision --target adreno
// FACT: texture image format rgba8
// FACT: uniform strength range 0 1
// FIRES: half-precision 1
#version 450
layout(set = 0, binding = 0) uniform sampler2D image;
layout(constant_id = 0) const float strength = 0.5;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

// CHECK: main()
// CHECK: strength
void main()
{
    vec4 base = texture(image, uv) * strength;
    colour = base * base * 0.5 + base * 0.25;
}
