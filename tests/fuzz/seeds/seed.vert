#version 450
layout(set = 0, binding = 0) uniform Camera {
    mat4 projection, view;
    vec2 tiling;
} camera;
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv0;
layout(location = 2) in vec2 uv1;
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 uv;

void main()
{
    normal = mat3(inverse(camera.view)) * position;
    uv = uv0 / camera.tiling + uv1;
    gl_Position = camera.projection * camera.view * vec4(position, 1.0);
}
