// WebGL 1 loops: a float counter, a decreasing counter, nested counters, and a loop-carried value.
// RUN: --host --only hoist
// FACT: uniform turn range -7 7
// FIRES: hoist-array 2+
// CHECK-NOT: exp(
// CHECK-NOT: sin(
precision mediump float;
uniform float sigma, turn;
varying vec2 uv;

void main()
{
    vec4 sum = vec4(0.0);
    for (float x = -1.0; x <= 1.0; x += 1.0)
        for (int y = 2; y >= 0; y -= 2)
            sum.xy += (uv + x) * exp(-(x * x + float(y)) * sigma * sigma);
    float angle = 0.0;
    for (int i = 1; i < 5; i++) {
        angle += turn;
        sum.zw += uv * sin(angle * 0.5);
    }
    gl_FragColor = sum * 0.125;
}
