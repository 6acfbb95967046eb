float4 main(float4 position : SV_Position, float4 color : TEXCOORD0) : SV_Target
{
    return color;
}
