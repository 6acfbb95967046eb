// Arithmetic that feeds gl_FragDepth is not rewritten.
// RUN: --only algebra
// FIRES: algebra 0
// UNCHANGED
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    gl_FragDepth = dot(normalize(p), normalize(q));
    color = vec4(1.0);
}
