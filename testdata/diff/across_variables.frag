// Both normalized locals are deleted, and the comments are preserved.
// RUN: diff --only normalize-dot
// FIRES: normalize-dot 1
// CHECK: - vec3 n = normalize(a);
// CHECK: - vec3 l = normalize(b);
// CHECK: + float lambert = max(inversesqrt(dot(a, a)) * inversesqrt(dot(b, b)) * dot(a, b), 0.0); // Lambert's law
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 n = normalize(a);
    vec3 l = normalize(b);
    float lambert = max(dot(n, l), 0.0); // Lambert's law
    color = vec4(lambert);
}
