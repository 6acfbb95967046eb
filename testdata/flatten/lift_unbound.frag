// In Vulkan, the branch may guard against reading an unbound texture.
// RUN(unknown): --only lift-fetch
// RUN(bound): --only lift-fetch
// WAITS(unknown): lift-fetch texture detail bound
// UNCHANGED(unknown)
// FACT(bound): texture detail bound
// FIRES(bound): lift-fetch 1
#version 450
layout(set = 0, binding = 0) uniform sampler2D mask;
layout(set = 0, binding = 1) uniform sampler2D detail;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    float lit = textureLod(mask, uv, 0.0).r;
    if (lit > 0.5)
        lit = textureLod(detail, uv, 0.0).r;
    color = vec4(lit);
}
