// Names of temporaries lose their extra underscores, and must not become reserved words.
// RUN: --always-emit -Dscale=2.0
// CHECK: filter_1
// CHECK: sample_1
// CHECK: my_webgl_x
// CHECK: mat2x2_1
// CHECK: scale_1
// CHECK-NOT: GL_
#version 330
in vec2 uv;
out vec4 color;

void main()
{
    float filter_ = sin(uv.x);
    float sample_ = cos(filter_) * filter_;
    float _webgl_x = exp(sample_) * sample_;
    float mat2x2_ = sin(_webgl_x) * _webgl_x;
    float scale_ = cos(mat2x2_) * mat2x2_;
    color = vec4(scale_, scale_ * uv.y, filter_, 1.0) * scale;
}
