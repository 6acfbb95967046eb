// RUN: --always-emit
// CHECK: #version 120
// CHECK: #extension GL_EXT_texture_array : require
// CHECK: texture2DArray(layers,
#version 120
#extension GL_EXT_texture_array : require
uniform sampler2DArray layers;
varying vec3 uv;

void main()
{
    gl_FragColor = texture2DArray(layers, uv);
}
