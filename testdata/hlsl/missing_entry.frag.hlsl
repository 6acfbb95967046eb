// entry: absent
// RUN:
// ERROR: no function is named 'absent'
float4 main() : SV_Target
{
    return 1;
}
