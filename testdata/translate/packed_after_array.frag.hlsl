// RUN: --emit glsl
// Newer glslang packs as Direct3D does, and then it is GLSL that rejects the offset.
// ERROR: {{Direct3D packs 'gain' into the last register|cannot lie in previous members}}
cbuffer Values { float weights[3]; float gain; };

float4 main() : SV_Target
{
    return weights[2] * gain;
}
