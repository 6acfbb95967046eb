#version 450
layout(push_constant) uniform Constants { vec4 rectangle; float red; } constants;
layout(binding = 1) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
void main() {
    result = vec4(constants.red, texture(image, uv).g, 0.0, 1.0);
}
