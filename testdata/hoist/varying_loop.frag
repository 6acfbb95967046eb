// The trip count differs between pixels, so the loop's result stays on the GPU.
// RUN: --host --only hoist
// FIRES: hoist-value 0
// CHECK: break
#version 300 es
precision highp float;
uniform float gain;
in vec4 shade;
out vec4 color;

void main()
{
    float total = gain;
    for (int i = 0; i < 6; i++) {
        if (total > shade.x * 4.0)
            break;
        total = total * 1.5 + 0.25;
    }
    color = vec4(total);
}
