// RUN:
// WARNING: SubpassLoad() cannot be regenerated from SPIR-V
// UNCHANGED
// NO-DRAW: it needs a render pass with an input attachment
[[vk::input_attachment_index(0)]] SubpassInput normals;

float4 main(float3 light : TEXCOORD0) : SV_Target
{
    return dot(normalize(normals.SubpassLoad().xyz), normalize(light));
}
