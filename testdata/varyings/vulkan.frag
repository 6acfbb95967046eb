#version 450
layout(set = 0, binding = 0) uniform Frame { vec4 scale; float time; } frame;
layout(set = 0, binding = 1) uniform Material { float shine; } material;
layout(push_constant) uniform Push { float both; float late; } push;
layout(location = 1) in vec3 tint;
layout(location = 0) out vec4 result;

void main()
{
    // A resource that the vertex stage does not already read may not be visible to that stage.
    result = vec4(sin(frame.time), sin(material.shine), sin(push.both), sin(push.late)) * dot(tint, tint);
}
