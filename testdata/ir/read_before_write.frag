// A variable that only the loop uses still keeps its value between iterations.
// RUN: --always-emit --exact
// CHECK: for
#version 330
in float x;
uniform vec3 lights[16];
out vec4 color;

void main()
{
    float sum = 0.0, previous;
    for (int i = 0; i < 4; i++) {
        if (i > 0)
            sum += previous * x;
        previous = lights[i].y;
    }
    color = vec4(sum);
}
