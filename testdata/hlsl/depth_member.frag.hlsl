// The depth keeps its arithmetic also where a struct member has Direct3D 9's semantic. An input may use the name freely.
// RUN(hlsl): --only normalize-dot
// RUN(glsl): --emit glsl --only normalize-dot
// NO-DRAW(glsl): the stock compiler, which draws the input, takes the depth for a color
// FIRES(hlsl): normalize-dot 0
// CHECK(glsl): in float v_DEPTH0;
// CHECK(glsl): gl_FragDepth = dot(normalize(v_TEXCOORD0), normalize(v_TEXCOORD1))
struct Pixel { float4 color : COLOR0; float depth : DEPTH; };

Pixel main(float3 normal : TEXCOORD0, float3 light : TEXCOORD1, float shade : DEPTH)
{
    Pixel pixel;
    pixel.color = shade;
    pixel.depth = dot(normalize(normal), normalize(light));
    return pixel;
}
