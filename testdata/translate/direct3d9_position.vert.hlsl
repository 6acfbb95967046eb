// RUN(position): --emit glsl
// RUN(size): --emit glsl -D HAS_SIZE
// NO-DRAW(size): the stock compiler, which draws the input, takes the size for a varying
// CHECK-NOT: v_POSITION0
// CHECK: gl_Position =
// CHECK(size): gl_PointSize =
struct Vertex
{
    float4 position : POSITION;
#ifdef HAS_SIZE
    float size : PSIZE;
#endif
    float2 uv : TEXCOORD0;
};

Vertex main(float4 corner : POSITION)
{
    Vertex vertex;
    vertex.position = corner;
#ifdef HAS_SIZE
    vertex.size = corner.w;
#endif
    vertex.uv = corner.xy;
    return vertex;
}
