// RUN: --link --only varyings --api vulkan
// FIRES: flat-to-vertex 2
#version 450
layout(set = 0, binding = 0) uniform Frame { vec4 scale; float time; } frame;
layout(set = 0, binding = 1) uniform Material { float shine; } material;
layout(push_constant) uniform Push { float both; float late; } push;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 unread;
layout(location = 1) out vec4 colour;

void main()
{
    // CHECK-NOT: material.shine
    // CHECK-NOT: push.late
    unread = position.wzyx;
    colour = position * frame.scale * push.both;
    gl_Position = position;
}
