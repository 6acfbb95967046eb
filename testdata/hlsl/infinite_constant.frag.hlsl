// SPIRV-Cross prints infinity with asfloat(), which needs Shader Model 4.
// RUN: --always-emit
// ERROR: cannot represent an infinite constant
float4 main(float4 v : TEXCOORD0) : COLOR0
{
    return min(1.0 / 0.0, v);
}
