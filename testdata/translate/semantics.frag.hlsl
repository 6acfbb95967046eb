// NOTE(glsl,es): the texture 'image' with the sampler 'sampler_of_image' is now 'image'
// NOTE(spirv): 'image' is at set 0, binding 1
// CHECK(glsl,es): in vec2 v_TEXCOORD3;
Texture2D image : register(t0);
SamplerState sampler_of_image : register(s0);

float4 main(float2 coordinates : TEXCOORD3) : SV_Target
{
    return saturate(image.Sample(sampler_of_image, coordinates) * frac(coordinates.x));
}
