// RUN:
// UNCHANGED
AppendStructuredBuffer<float4> list : register(u0);

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    // WARNING: @+1 counter
    list.Append(float4(id, 1));
}
