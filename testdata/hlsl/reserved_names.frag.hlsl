// Generated names avoid keywords, FXC's case-insensitive words and the source's names.
// RUN: --always-emit
// CHECK: main_original_1(
// CHECK: line_1
// CHECK: Pass_1
// CHECK: half2_1
static const float main_original = 0.5;

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    float line_ = sin(uv.x);
    float Pass_ = cos(line_) * line_;
    float half2_ = exp(Pass_) * Pass_;
    return float4(half2_, half2_ * uv.y, line_, main_original);
}

float4 other(float2 uv : TEXCOORD0) : SV_Target
{
    return main(uv) * main_original;
}
