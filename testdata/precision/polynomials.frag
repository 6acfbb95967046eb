// RUN(ampere): --only polynomial --target ampere
// RUN(generic): --only polynomial
// FACT: texture image format rgba8
// FIRES(ampere): polynomial 3
// UNCHANGED(generic)
#version 330
uniform sampler2D image;
in vec2 uv;
out vec4 colour;

// CHECK-COUNT(ampere): 0 atan(
// CHECK-COUNT(ampere): 0 acos(
// No range is known here.
// CHECK-COUNT(ampere): 1 sin(uv
// No low-degree polynomial approximates a fractional power below 1 near 0.
// CHECK-COUNT(ampere): 1 pow(
void main()
{
    vec4 texel = texture(image, uv);
    colour = vec4(pow(texel.r, 2.2), atan(texel.g), 0.5 * acos(texel.b), 0.5 * (sin(uv.x) + pow(1.0 - texel.a, 0.45)));
}
