// RUN: --always-emit
#version 450
// CHECK: bool dim;
layout(push_constant) uniform Settings { bool dim; bvec2 flip; } settings;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(mix(uv, 1.0 - uv, settings.flip), settings.dim ? 0.5 : 1.0, 1.0);
}
