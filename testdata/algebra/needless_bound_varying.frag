// A varying is NaN if the vertex shader normalized a zero vector, and max absorbs that NaN.
// RUN: --only needless-bound
// FIRES: needless-bound 1
// CHECK: max(dot(normal, normal), 0.0)
// CHECK-NOT: max(
#version 330
in vec3 normal;
out vec4 color;

void main()
{
    color = vec4(max(dot(normal, normal), 0.0));
    color.a = max(gl_FragCoord.x * gl_FragCoord.x, 0.0);
}
