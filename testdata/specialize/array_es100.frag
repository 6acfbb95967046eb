// ES 100 has no constant arrays.
// RUN: --only specialize
// FACT: uniform weights constant 0.25 0.5 0.125
// FIRES: constant-array 0
// UNCHANGED
#version 100
precision mediump float;
uniform float weights[3];
varying vec2 uv;

void main()
{
    gl_FragColor = vec4(0.0);
    for (int i = 0; i < 3; i++)
        gl_FragColor += uv.xyxy * weights[i];
}
