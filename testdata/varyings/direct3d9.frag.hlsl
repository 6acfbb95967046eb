float4 main(float4 uv : TEXCOORD0, float2 pixel : VPOS) : COLOR
{
    return uv * pixel.x;
}
