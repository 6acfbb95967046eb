#version 330

uniform mat4 projection, view, model;
in vec3 vertexPosition;
in vec3 vertexNormal;
out vec3 position;
out vec3 normal;

void main()
{
    position = (model * vec4(vertexPosition, 1.0)).xyz;
    normal = transpose(inverse(mat3(model))) * vertexNormal;
    gl_Position = projection * view * model * vec4(vertexPosition, 1.0);
}
