// RUN: optimize
// UNCHANGED
#version 120
uniform sampler2DShadow depth;
varying vec3 uv;

void main()
{
    float lit = shadow2D(depth, uv.yxz).r;
    // WARNING: @+1 GL_DEPTH_TEXTURE_MODE
    gl_FragColor = shadow2D(depth, uv) * lit;
}
