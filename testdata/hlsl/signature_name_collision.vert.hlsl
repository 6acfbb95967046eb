// A local variable has the name of the struct that the new signature declares.
// RUN: --link
// CHECK: struct main_Output
// CHECK: float4 main_Output_1 =
float4x4 transform;

struct Vertex { float4 position : POSITION; };

void main(Vertex vertex, out float4 projected : SV_Position, out float4 color : TEXCOORD0,
          out float4 unused : TEXCOORD1)
{
    float4 main_Output = mul(transform, vertex.position);
    projected = main_Output;
    color = main_Output * main_Output;
    unused = sin(vertex.position);
}
