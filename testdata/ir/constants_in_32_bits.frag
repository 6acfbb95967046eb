// In doubles the remainder would be nearly 0.6, and the loop's limit must still be a constant for WebGL 1.
// RUN:
// FIRES: normalize-dot
// CHECK-NOT: mod(
// CHECK: i < 3
#version 100
precision highp float;
varying vec3 normal, light;
const float WRAPPED = mod(3.0, 0.6);
const int COUNT = int(ceil(log2(5.0)));

void main()
{
    float sum = WRAPPED;
    for (int i = 0; i < COUNT; i++)
        sum += sin(light.x * float(i));
    gl_FragColor = vec4(sum, 0.0, 0.0, dot(normalize(normal), normalize(light)));
}
