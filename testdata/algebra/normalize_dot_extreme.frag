// The argument of a single inversesqrt would overflow in color.r and underflow in color.g.
// RUN: --only algebra --always-emit
// CHECK-NOT: inversesqrt(dot({{[^;]*}}) * dot(
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    vec3 huge = p * 1.0e12, tiny = q * 1.0e-13;
    color.r = dot(normalize(huge), normalize(huge + 1.0e12));
    color.g = dot(normalize(tiny), normalize(tiny + 1.0e-13));
    color.ba = vec2(1.0);
}
