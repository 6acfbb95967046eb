// At half precision, each squaring doubles the accumulated relative error.
// RUN(high): --only constant-power --target mali --always-emit -DEXPONENT=8.0
// RUN(low): --only constant-power --target mali --always-emit -DEXPONENT=3.0
// FIRES(high): constant-power 0
// FIRES(low): constant-power 1
#version 300 es
precision mediump float;
in vec4 base;
out vec4 color;

void main()
{
    color = pow(clamp(base, 0.0, 1.0), vec4(EXPONENT));
}
