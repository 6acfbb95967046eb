// `precise` covers what a callee computes, however the value reaches the variable.
// RUN(result): -DCASE=1
// RUN(output): -DCASE=2
// RUN(parameter): -DCASE=3
// RUN(member): -DCASE=4
// RUN(array): -DCASE=5
// RUN(returned): -DCASE=6
// RUN(later): -DCASE=7
// FIRES: normalize-dot
// CHECK: precise float
// CHECK: coarse.x + fine.x
// CHECK: - coarse.x
// NO-DRAW(member,returned): Mesa accepts no precise member or return type
#version 400
in vec3 coarse, fine;
uniform int slot;
out vec4 color;

#if CASE == 4
struct Sum { float value; precise float error; };
#endif

float recover(float large, float small) { return (large + small) - large; }
void recover_into(float large, float small, out float result) { result = (large + small) - large; }
#if CASE == 6
precise float recover_precisely(float large, float small) { return recover(large, small); }
#endif
float pass(precise float argument) { return argument; }

void main()
{
#if CASE == 1
    precise float unused = 0.0, kept = recover(coarse.x, fine.x);
#elif CASE == 2
    precise float kept;
    recover_into(coarse.x, fine.x, kept);
#elif CASE == 3
    float kept = pass((coarse.x + fine.x) - coarse.x);
#elif CASE == 4
    Sum sum = Sum(0.0, recover(coarse.x, fine.x));
    float kept = sum.error;
#elif CASE == 5
    precise float errors[2] = float[2](0.0, 0.0);
    errors[slot & 1] = recover(coarse.x, fine.x);
    float kept = errors[0];
#elif CASE == 6
    float kept = recover_precisely(coarse.x, fine.x);
#else
    float kept;
    precise kept;
    kept = recover(coarse.x, fine.x);
#endif
    color = vec4(kept, 0.0, 0.0, dot(normalize(coarse), normalize(fine)));
}
