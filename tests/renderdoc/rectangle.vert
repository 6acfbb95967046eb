#version 450
layout(push_constant) uniform Constants { vec4 rectangle; float red; } constants;
layout(location = 0) out vec2 uv;
void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4((constants.rectangle.xy + uv * constants.rectangle.zw) * vec2(1.0, -1.0), 0.0, 1.0);
}
