// RUN:
// UNCHANGED
// WARNING: between matrices
cbuffer Values { float2x2 a, b; };

float4 main() : SV_Target
{
    float2x2 product = mul(a * b, b);
    return float4(product[0], product[1]);
}
