// RUN: optimize
// UNCHANGED
// NO-DRAW: glslang cannot compile it
#version 400
// WARNING: @+1 subroutines
subroutine vec4 Paint();
subroutine(Paint) vec4 white() { return vec4(1.0); }
subroutine uniform Paint paint;
out vec4 color;

void main()
{
    color = paint();
}
