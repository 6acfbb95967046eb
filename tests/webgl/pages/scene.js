// A small two-pass scene for a page or a worker. The first pass draws noise into a large target without clearing it, and
// the second shows that target. `onFrame` runs before each frame, and returns false to stop.

function runScene(canvas, onFrame = () => true) {
  Object.assign(canvas, { width: 64, height: 32 });
  const gl = canvas.getContext('webgl2', { antialias: false }),
    TARGET_SIZE = 256;
  const createProgram = fragment => {
    const program = gl.createProgram();
    const vertex =
      'out vec2 uv; void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(uv * 2. - 1., 0., 1.); }';
    for (const [type, source] of [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}\n`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    return program;
  };
  const noiseProgram =
    createProgram(`in vec2 uv; out vec4 color; uniform float time; uniform Material { vec3 light; float gains[2]; };
    void main() {
      float diffuse = dot(normalize(vec3(uv, 1.)), normalize(light));
      color = vec4(fract(sin(gl_FragCoord.xy * gl_FragCoord.yx + time) * vec2(437.5, 951.3)), diffuse * gains[1], 1.);
    }`);
  const copyProgram = createProgram(
    'in vec2 uv; out vec4 color; uniform sampler2D source; void main() { color = texture(source, uv); }',
  );
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.UNIFORM_BUFFER, Float32Array.of(1, 2, 3, 0, 0.5, 0, 0, 0, 0.75, 0, 0, 0), gl.STATIC_DRAW);
  const texture = gl.createTexture(),
    framebuffer = gl.createFramebuffer();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, TARGET_SIZE, TARGET_SIZE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  let frame = 0;
  requestAnimationFrame(function drawFrame() {
    if (!onFrame(gl, frame)) return;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, TARGET_SIZE, TARGET_SIZE);
    gl.useProgram(noiseProgram);
    gl.uniform1f(gl.getUniformLocation(noiseProgram, 'time'), frame++);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.useProgram(copyProgram);
    for (const x of [0, 32]) {
      gl.viewport(x, 0, 32, 32);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
    requestAnimationFrame(drawFrame);
  });
}
