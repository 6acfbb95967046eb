// Large terms of opposite signs cancel and leave mostly rounding error. Terms of the same sign do not.
// RUN(cancels): -DSIGN=- --only constant-power --always-emit
// FIRES(cancels): constant-power 0
// RUN(adds): -DSIGN=+ --only constant-power
// FIRES(adds): constant-power 2
#version 330
in vec2 uv;
out vec4 color;

void main()
{
    float x = fract(uv.x);
    color = vec4(20020.0 * pow(x, 3.0) + uv.y SIGN 20019.0 * pow(x, 4.0));
}
