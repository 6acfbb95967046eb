// With BUMP defined, `n` is not the normalized `a`.
// RUN: diff --only normalize-dot
// FACT: varying b range -1 1
// UNCHANGED
// REPORT: note: scaling a dot product
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 n = normalize(a);
#ifdef BUMP
    n.xy += uv;
#endif
    color = vec4(dot(n, b));
}
