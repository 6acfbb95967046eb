// The vertex stage has separate constant buffers, so `glow` stays in this stage.
// CHECK: exp(
cbuffer Material : register(b0) { float glow; };

struct Input
{
    float4 position : SV_Position;
    float4 unread : COLOR;
    float2 first : texcoord0;
    float2 second : TEXCOORD1;
    float4 world : POSITION0;
};

float4 main(Input input) : SV_Target
{
    return float4(input.first * input.second, dot(input.world, float4(0.1, 0.2, 0.3, 0.4)), exp(sin(glow)));
}
