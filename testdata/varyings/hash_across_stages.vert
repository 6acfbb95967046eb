// RUN: --link --only algebra
// UNCHANGED
#version 330
in vec3 a, b;
out float seed;

void main()
{
    // The fragment stage hashes this value, so its rounding is visible.
    seed = dot(normalize(a), normalize(b));
    gl_Position = vec4(a, 1.0);
}
