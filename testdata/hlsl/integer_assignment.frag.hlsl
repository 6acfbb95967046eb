// RUN(expanded): --always-emit
// RUN(effects): -DEFFECTS
// WARNING(effects): glslang may convert the right side of this assignment too early
// UNCHANGED(effects)
// NO-DRAW: glslang converts the input's right sides first
typedef uint Count;
struct Tile { int2 size; };
struct Targets { float4 a : SV_Target0; float4 b : SV_Target1; };

int halve(float by, int whole) { return whole *= by; }

Targets main()
{
    int first = 10, second = 10, list[2] = {8, 8};
    Count count = 5;
    Tile tile = {int2(-7, 9)};
    first *= 0.5;
    second -= 0.25 + 0.25;
    count *= 2.5;
    tile.size *= 1.5;
    list[min(first, 1)] *= 1.25;
#ifdef EFFECTS
    list[count++ - 12] *= 0.5;
#endif
    Targets targets;
    // CHECK(expanded): .a = float4(5.0f, 9.0f, 12.0f, 3.0f)
    targets.a = float4(first, second, count, halve(0.5, 7));
    // CHECK(expanded): .b = float4(-10.0f, 13.0f, 8.0f, 10.0f)
    targets.b = float4(tile.size, list[0], list[1]);
    return targets;
}
