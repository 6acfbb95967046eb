// RUN:
// WARNING: glslang does not support casts to arrays
// UNCHANGED
// NO-DRAW: glslang cannot parse the input
float4 main(float4 shade : COLOR) : SV_Target
{
    float parts[4] = (float[4])shade;
    return parts[2];
}
