#version 330
// NOTE(hlsl): 'image' is at register t0, and its sampler '_image_sampler' at s0
// NOTE(hlsl): 'uv' has the semantic TEXCOORD1
// NOTE(hlsl): 'lamps' is at offset 0 of the constant buffer 'FragmentUniforms'
// NOTE(vulkan,spirv): 'uv' is at location 1
// UNIFORM: dim 1
struct Lamp { vec3 direction; vec3 color; float power; float falloff; };
uniform bool dim;
uniform Lamp lamps[2];
uniform sampler2D image;
// Declared in another order than in the vertex stage.
in vec3 normal;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 lerp = vec3(0.0);
    for (int i = 0; i < 2; i++)
        lerp += lamps[i].color * lamps[i].power * min(dot(normal, lamps[i].direction), lamps[i].falloff);
    color = mix(texture(image, clamp(uv, 0.3, 0.7)), vec4(lerp, 1.0), dim ? 0.25 : 0.5);
}
