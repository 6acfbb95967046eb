// A loop that inverts, squares or folds its loop-carried value amplifies any change in rounding, unless it is short.
// RUN(inverts): -DSTEP=abs(p)/dot(p,p)-0.6 -DTRIPS=13 --always-emit
// RUN(squares): -DSTEP=p*p.yzx-0.9 -DTRIPS=13 --always-emit
// RUN(folds): -DSTEP=abs(p)*2.0-1.0 -DTRIPS=20 --always-emit
// RUN(waves): -DSTEP=sin(p.yzx*3.5) -DTRIPS=12 --always-emit
// RUN(logistic): -DSTEP=light*p*(1.0-p) -DTRIPS=8 --always-emit
// FIRES(inverts,squares,folds,waves,logistic): normalize-dot 0
// RUN(short): -DSTEP=p*p.yzx*0.5 -DTRIPS=3
// RUN(linear): -DSTEP=p.yzx*0.9+light -DTRIPS=13
// RUN(contracts): -DSTEP=abs(p)*0.5-light -DTRIPS=20
// FIRES(short,linear,contracts): normalize-dot 1
#version 330
in vec3 normal, light;
out vec4 color;

void main()
{
    vec3 p = vec3(max(dot(normalize(normal), normalize(light)), 0.0), 0.3, 0.7);
    for (int i = 0; i < TRIPS; i++)
        p = STEP;
    color = vec4(p, 1.0);
}
