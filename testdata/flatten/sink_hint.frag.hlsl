// RUN: --only sink-into-branch
// UNCHANGED
float4 main(float4 x : TEXCOORD0) : SV_Target
{
    float4 heavy = sin(x * 3.0) * cos(x.yzwx * 5.0) + exp2(-x * x);
    [flatten] if (x.x > 0.5)
        x += heavy;
    return x;
}
