// GLSL 110 cannot construct or assign arrays, which inlining a call would otherwise do.
// RUN: --always-emit
// CHECK-NOT: [](
#version 110
varying vec3 shade;
uniform vec2 offsets[3];
struct Curve { float scale; float points[3]; };

float add(float terms[3])
{
    float sum = 0.0;
    for (int i = 0; i < 3; i++)
        sum += terms[i];
    return sum;
}

float sample_curve(Curve curve)
{
    float sum = 0.0;
    for (int i = 0; i < 3; i++)
        sum += curve.points[i] * curve.scale;
    return sum;
}

float shift(vec2 moved[3])
{
    for (int i = 0; i < 3; i++)
        moved[i] += shade.xy;
    return moved[2].y;
}

void main()
{
    float computed[3], constants[3];
    Curve curve;
    computed[0] = shade.x;
    computed[1] = shade.y;
    computed[2] = shade.z;
    constants[0] = 0.1;
    constants[1] = 0.2;
    constants[2] = 0.4;
    curve.scale = shade.x;
    curve.points[0] = computed[2];
    curve.points[1] = 0.5;
    curve.points[2] = shade.y;
    gl_FragColor = 0.25 * vec4(add(computed), add(constants), sample_curve(curve), shift(offsets));
}
