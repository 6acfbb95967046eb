#version 330
uniform mat4 shadowMatrix;
uniform sampler2D shadowMap;
in vec3 world;
out vec4 result;

void main()
{
    vec4 shadow = shadowMatrix * vec4(world, 1.0);
    result = texture(shadowMap, shadow.xy) * shadow.z;
}
