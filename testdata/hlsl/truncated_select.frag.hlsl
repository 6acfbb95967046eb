// RUN:
// WARNING: the operands of an operation differ in size
// UNCHANGED
// NO-DRAW: glslang gives the input an invalid instruction
float4 main(float4 shade : COLOR) : SV_Target
{
    float2 pair = shade.xyz > 0 ? shade.xy : shade.zw;
    return pair.xyxy;
}
