// Sixteen vec4s take 256 bytes, and WebGL allows a stride of 255.
// RUN(full): --host --pack-attributes --always-emit -DLAST=p
// NOTE(full): a stride of 256 bytes exceeds the 255 that WebGL allows
// MANIFEST-NOT(full): "stride"
// RUN(smaller): --host --pack-attributes -DLAST=p.xyzz
// MANIFEST(smaller): "stride": 252
#version 300 es
in vec4 a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;
out vec4 total;

void main()
{
    total = b + c + d + e + f + g + h + i + j + k + l + m + n + o + LAST;
    gl_Position = a;
}
