// Vulkan distinguishes these resources by their bindings, and GL by their names.
// RUN: --emit glsl --emit-version 330
// CHECK: uniform Uniforms {
// CHECK: uniform sampler2D image;
// NO-DRAW: the renderer matches resources by name; the stages are still linked
#version 450
layout(set = 0, binding = 0) uniform Uniforms { vec4 tint; };
layout(set = 0, binding = 1) uniform sampler2D image;
layout(push_constant) uniform Push { layout(offset = 0) vec4 scale; } push;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 shade;

void main()
{
    shade = tint * textureLod(image, position.xy, 0.0) * push.scale;
    gl_Position = position;
}
