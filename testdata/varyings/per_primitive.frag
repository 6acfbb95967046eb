#version 330
flat in vec3 direction;
in float fade;
out vec4 result;

void main()
{
    // CHECK-NOT: normalize(
    result = vec4(normalize(direction), fade);
}
