#version 450
layout(binding = 0) uniform Material { vec4 color; mat2 matrix; float scales[2]; } material;
layout(location = 0) out vec4 result;
void main() {
    float one = pow(material.scales[0] + material.scales[1], 2.0) * material.matrix[0].x;
    result = material.color * one;
}
