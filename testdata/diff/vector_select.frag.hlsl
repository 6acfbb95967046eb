// HLSL 2021 has no `?:` for vectors, so a vector select can only be copied from the source text.
// RUN: diff --only factor-select,regroup-product
// FACT: varying *gains range 0 1
// CHECK: + float4 one = sqrt(near.x > 0.5 ? near : far);
// CHECK-NOT: + float4 each
// CHECK: + return one + each + (is_near ? near : far) * (gains.x * gains.y);
float4 main(float4 near : COLOR0, float4 far : COLOR1, float2 gains : TEXCOORD0) : SV_Target
{
    bool4 is_near = far > 0.5;
    float4 one = near.x > 0.5 ? sqrt(near) : sqrt(far);
    float4 each = is_near ? exp(near) : exp(far);
    return one + each + (is_near ? near : far) * gains.x * gains.y;
}
