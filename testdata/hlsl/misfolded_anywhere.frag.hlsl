// Each comparison is true in its first components and false in its second components.
// RUN: --always-emit
// NO-DRAW: glslang folds the input's constants wrongly
typedef vector<float, 2> Pair;
typedef matrix<float, 2, 2> Turn;
struct Box { float2 a; };
struct Probe { float v; float second() { bool2 less = float2(1, 5) < 3; return v + less.y; } };
namespace util { float second() { bool2 less = float2(1, 5) < 3; return less.y; } }
static const Box box = {float2(1, 5)};
static bool2 global = float2(1, 5) < 3;

struct Targets { float4 a : SV_Target0; float4 b : SV_Target1; float4 c : SV_Target2; };

Targets main()
{
    Targets targets = (Targets)(0);
    volatile float one = 1;
    Probe probe = {3};
    bool2 member = box.a < 3, named_pair = Pair(1, 5) < 3, spelled_pair = vector<float, 2>(1, 5) < 3;
    bool2 cast = (Pair)-1 < float2(0, -3);
    // CHECK: .a = float4(1.0f, 2.0f, 3.0f, 4.0f)
    targets.a = float4(one + global.y, 2 + util::second(), probe.second(), 4 + member.y);
    // CHECK: .b = float4(5.0f, 6.0f, 7.0f, 8.0f)
    targets.b = float4(5 + named_pair.y, 6 + spelled_pair.y, 7 + cast.y, (unsigned int)8);
    Turn named = (Turn)2;
    float2x2 templated = (matrix<float, 2, 2>)3;
    // CHECK: .c = float4(2.0f, 3.0f, 6.0f, 4.0f)
    targets.c = float4(named[1].x, templated[0].y, dot(2, 3), dot(true, 4));
    return targets;
}
