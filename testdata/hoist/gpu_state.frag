// The host does not know built-in state, memory that the GPU can write, or texture sizes.
// RUN: --host --api gl --only hoist
// FIRES: hoist-value 0
// UNCHANGED
#version 430 compatibility
layout(std430, binding = 0) readonly buffer Data { vec4 stored; };
uniform sampler2D image;
in vec4 shade;

void main()
{
    gl_FragColor = shade * normalize(stored) + shade.yzwx * sqrt(gl_Fog.color) + shade.x / sqrt(gl_DepthRange.far)
        + shade.y / length(vec2(textureSize(image, 0)));
}
