// RUN: --emit glsl
// ERROR: the semantic VPOS cannot be translated
float4 main(float2 pixel : VPOS) : COLOR
{
    return pixel.xyxy;
}
