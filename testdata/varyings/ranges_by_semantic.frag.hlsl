// CHECK: min(wild, 2.0
// CHECK-NOT: min(
float4 main(nointerpolation float wild : HEAT, nointerpolation float bounded : SHADE) : SV_Target
{
    return float4(min(wild, 2), min(bounded, 2), 0, 1);
}
