// ES 100 clears an array element by element, or in a loop that WebGL 1 accepts.
// RUN:
// FIRES: normalize-dot
// CHECK: < 12
// CHECK: ] = 0.0;
// NO-DRAW: Mesa does not clear the arrays of the input
#version 100
precision mediump float;
varying highp vec3 normal, light;
struct Bins { vec2 sums[2]; };
float histogram[12];

void main()
{
    Bins bins;
    for (int i = 0; i < 2; i++)
        bins.sums[i] += normal.xy;
    for (int i = 0; i < 12; i++)
        histogram[i] += light.x * float(i);
    gl_FragColor = vec4(bins.sums[1], histogram[2], dot(normalize(normal), normalize(light)));
}
