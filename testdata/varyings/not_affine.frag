#version 400
uniform vec4 u;
in vec4 a, b, c, d, e, f, h;
noperspective in vec4 g;
flat in vec4 corner;
sample in vec4 fine;
out vec4 result;

void main()
{
    // Not affine: a product of two varyings, a square root, a flat factor, and mixed interpolation qualifiers.
    result = vec4(dot(a, b), length(c), dot(d, corner), dot(f + g, u));
    // Not movable: a hash, a varying that is also interpolated at an offset, and a per-sample varying.
    result.x += fract(sin(dot(e, u)) * 43758.5);
    result.y += dot(h, u) + interpolateAtOffset(h, vec2(0.25)).x;
    result.z += dot(fine, u);
}
