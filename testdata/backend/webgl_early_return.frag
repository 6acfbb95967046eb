// RUN: --always-emit --only specialize
// CHECK-NOT: while
precision mediump float;
uniform float steps[4];
varying vec2 uv;

float first_above(float x)
{
    if (x < 0.1)
        return 0.0;
    for (int i = 0; i < 4; i++)
        if (steps[i] > x)
            return steps[i];
    return 1.0;
}

void main()
{
    gl_FragColor = vec4(first_above(uv.x), first_above(uv.y), 0.0, 1.0);
}
