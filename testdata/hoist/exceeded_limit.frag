// The source needs 20 uniform vectors, more than ES 100 guarantees. The output must not need 21.
// RUN: --host --only hoist
// FIRES: hoist-value 0
// NOTE: within the uniform limit
#version 100
precision highp float;
uniform vec4 lights[20];
varying vec4 normal;

void main()
{
    gl_FragColor = lights[0] * dot(normal, normalize(lights[19]));
}
