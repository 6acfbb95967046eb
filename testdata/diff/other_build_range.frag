// With BUMP defined, `n` is not a unit vector, and the product may exceed 1.
// RUN: diff --only free-saturate --target rdna2
// UNCHANGED
// REPORT: [free-saturate]
#version 330
in vec3 a, b;
out vec4 color;

float facing(vec3 n, vec3 l)
{
    return max(dot(n, l), 0.0);
}

void main()
{
    vec3 n = normalize(a);
#ifdef BUMP
    n += b;
#endif
    color = vec4(facing(n, normalize(b)));
}
