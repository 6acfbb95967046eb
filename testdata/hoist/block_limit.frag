// Vulkan guarantees twelve uniform blocks for each stage.
// RUN(eleven): --host --only hoist
// FIRES(eleven): hoist-value 1
// RUN(twelve): --always-emit --host --only hoist -DCOUNT=11
// FIRES(twelve): hoist-value 0
// NOTE(twelve): within the uniform limit
#version 450
#ifndef COUNT
#define COUNT 10
#endif
layout(set = 0, binding = 0) uniform Sun { vec3 direction; };
layout(set = 0, binding = 1) uniform Tint { vec4 value; } tints[COUNT];
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;

void main()
{
    color = tints[COUNT - 1].value * dot(normal, normalize(direction));
}
