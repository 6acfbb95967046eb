// RUN: --always-emit --only specialize
precision mediump float;
uniform vec4 lights[8];
uniform float cutoff;
varying vec2 uv;

void main()
{
    vec4 sum = vec4(0.0);
    float last = -1.0;
    // CHECK: for (int i = 0; i < 4; i++)
    for (int i = 0; i < 4; i++) {
        // The index is used twice, and still may not become a variable.
        // CHECK: lights[(i * 2) + 1]
        sum += lights[i * 2 + 1] * uv.x;
        if (sum.x > cutoff) {
            last = float(i);
            break;
        }
        sum.y += lights[i * 2 + 1].z * float(i * 2 + 1);
    }
    // CHECK: for (float t = 1.0; t > 0.0; t -= 0.25)
    for (float t = 1.0; t > 0.0; t -= 0.25) {
        if (t < uv.y)
            continue;
        sum.z += t * 0.1;
    }
    // CHECK: gl_FragColor =
    gl_FragColor = vec4(sum.xyz * 0.25, last * 0.1 + 0.2);
}
