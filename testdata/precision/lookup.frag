// RUN(asked): --only precision --host --api gl --lookup-textures
// RUN(plain): --only precision --host --api gl
// FIRES(asked): lookup-texture 1
// MANIFEST(asked): "textures"
// UNCHANGED(plain)
#version 330
in vec2 uv;
out vec4 colour;

vec3 ramp(float t)
{
    vec3 wave = 0.5 + 0.5 * cos(6.0 * t + vec3(0.0, 2.0, 4.0));
    return pow(wave * 0.8 + 0.1, vec3(2.2, 1.8, 1.4)) * exp(-t * vec3(0.5, 1.0, 1.5)) + 0.1 * atan(wave);
}

// CHECK(asked): textureLod(
// The second argument is unbounded, and the third function is cheaper than a fetch.
// CHECK-COUNT(asked): 1 textureLod(
void main()
{
    colour = vec4(ramp(clamp(uv.x, 0.0, 1.0)) + 0.1 * ramp(uv.y) + 0.1 * (1.0 - fract(uv.y)), 1.0);
}
