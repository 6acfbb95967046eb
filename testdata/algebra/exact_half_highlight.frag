#version 300 es
precision mediump float;
// The exponent would amplify one half-precision rounding error to 5% of the color.
// RUN: --only normalize-dot
// FIRES: normalize-dot 1
// CHECK: pow(max(dot(normalize(p), normalize(q)), 0.0), 100.0)
in vec3 p;
in vec3 q;
in vec3 r;
in vec3 s;
out vec4 color;

void main()
{
    color = vec4(pow(max(dot(normalize(p), normalize(q)), 0.0), 100.0));
    color.a = pow(max(dot(normalize(r), normalize(s)), 0.0), 2.2);
}
