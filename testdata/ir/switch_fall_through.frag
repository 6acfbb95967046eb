// RUN: --always-emit --exact
// CHECK: switch
#version 330
in float x;
in float y;
out vec4 color;

void main()
{
    float sum = 0.0;
    for (int i = 0; i < 6; i++) {
        switch ((i + int(x * 4.0)) % 5) {
        case 0: sum += 0.1;
        case 1: sum += y; break;
        case 2: continue;
        default: if (sum > 1.0) break; sum *= 0.5;
        case 4: sum -= 0.05;
        }
        sum += 0.01;
    }
    color = vec4(sum * 0.2);
}
