#version 330
// The first uniform exceeds the vertex stage's limit, and the name of the second has another meaning there.
uniform mat4 view;
uniform float tint;
in vec4 world;
out vec4 result;

void main()
{
    result = view * world * sin(tint);
}
