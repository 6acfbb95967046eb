// RUN:
// WARNING: glslang does not support technique11
// UNCHANGED
// NO-DRAW: only FXC compiles it
float4 main(float4 shade : COLOR) : SV_Target { return shade; }

technique11 Plain
{
    pass P0 { SetPixelShader(CompileShader(ps_5_0, main())); }
}
