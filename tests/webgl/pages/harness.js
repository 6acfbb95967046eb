// Draws each test case into its own tile of the canvas, in every frame. Reports to the server whether a tile was blank,
// whether a case had an unexpected GL error, and whether a tile differed between a recorded frame and any other.

const parameters = new URLSearchParams(location.search);
const isWebGL2 = parameters.get('version') === '2';
const TILE_SIZE = 16,
  COLUMN_COUNT = 16,
  ROW_COUNT = 6;
const canvas = Object.assign(document.createElement('canvas'), {
  width: TILE_SIZE * COLUMN_COUNT,
  height: TILE_SIZE * ROW_COUNT,
});
document.documentElement.append(canvas);
const gl = canvas.getContext(isWebGL2 ? 'webgl2' : 'webgl', {
  antialias: parameters.has('antialias'),
  alpha: !isWebGL2,
  stencil: true,
});
const testCases = [];

// `create` runs once, and returns the function that draws the tile. An animated tile may differ between frames.
function addCase(name, create, isAnimated = false) {
  testCases.push({ name, create, isAnimated });
}

function getExtension(name) {
  const extension = gl.getExtension(name);
  if (!extension) throw new Error(`${name} is missing`);
  return extension;
}

const VERTEX_100 =
  'attribute vec2 position; varying vec2 uv; void main() { uv = position * .5 + .5; gl_Position = vec4(position, 0., 1.); }';
const VERTEX_300 = '#version 300 es\n' + VERTEX_100.replace('attribute', 'in').replace('varying', 'out');
const HEAD_100 = 'precision highp float; varying vec2 uv;';
const HEAD_300 = '#version 300 es\nprecision highp float; in vec2 uv;';

function createProgram(
  fragment,
  vertex = fragment.startsWith('#version') ? VERTEX_300 : VERTEX_100,
  configure = undefined,
) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.bindAttribLocation(program, 0, 'position');
  gl.bindAttribLocation(program, 3, 'extra');
  configure?.(program);
  gl.linkProgram(program);
  return program;
}

function createBuffer(target, data, usage = gl.STATIC_DRAW) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, usage);
  return buffer;
}

function createTexture(target = gl.TEXTURE_2D, minFilter = gl.NEAREST) {
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, minFilter);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

// Returns a bound framebuffer of one tile's size, whose `texture` is its color target.
function createTarget() {
  const texture = createTexture(),
    framebuffer = gl.createFramebuffer();
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, TILE_SIZE, TILE_SIZE, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  bindTarget(framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return Object.assign(framebuffer, { texture });
}

function attachRenderbuffer(point, format, sampleCount = 0) {
  const renderbuffer = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  if (sampleCount)
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, sampleCount, format, TILE_SIZE, TILE_SIZE);
  else gl.renderbufferStorage(gl.RENDERBUFFER, format, TILE_SIZE, TILE_SIZE);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, renderbuffer);
}

let tileOrigin = [0, 0];

// A null `framebuffer` selects the current tile of the canvas.
function bindTarget(framebuffer) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.viewport(...(framebuffer ? [0, 0] : tileOrigin), TILE_SIZE, TILE_SIZE);
}

const createNoise = (length, seed = 1) =>
  Uint8Array.from({ length }, (_, i) => ((i + seed) * 2654435761) >>> 13);
const quad = createBuffer(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 1, -1, -1, 1, 1, 1));

function useProgram(program, positions = quad) {
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, positions);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
}

function drawQuad(program) {
  useProgram(program);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}

const gradientProgram = createProgram(`${HEAD_100} void main() { gl_FragColor = vec4(uv, .25, 1.); }`);
const copyProgram = createProgram(`${HEAD_100} uniform sampler2D source;
  void main() { vec4 t = texture2D(source, uv); gl_FragColor = vec4(t.rgb * .6 + t.a * .4, 1.); }`);

function showTexture(texture, program = copyProgram, target = gl.TEXTURE_2D) {
  bindTarget(null);
  gl.bindTexture(target, texture);
  drawQuad(program);
}

const failures = new Set();

function runCase(index, work) {
  tileOrigin = [(index % COLUMN_COUNT) * TILE_SIZE, Math.floor(index / COLUMN_COUNT) * TILE_SIZE];
  bindTarget(null);
  const result = work(),
    error = gl.getError();
  if (error) failures.add(`${testCases[index].name}: GL error ${error}`);
  return result;
}

function checkTile(testCase) {
  const pixels = new Uint8Array(4 * TILE_SIZE * TILE_SIZE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.readPixels(...tileOrigin, TILE_SIZE, TILE_SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  if (new Set(new Uint32Array(pixels.buffer)).size < 2)
    failures.add(`${testCase.name}: the tile has one color`);
  if (!testCase.isAnimated && (testCase.expected ??= pixels.join()) !== pixels.join())
    failures.add(`${testCase.name}: the tile changed`);
}

// The recorder takes the first frame and the first one after --duration, so those between are drawn without it.
async function runCases() {
  for (const [index, testCase] of testCases.entries()) testCase.draw = await runCase(index, testCase.create);
  let frame = 0;
  requestAnimationFrame(function drawFrame() {
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clearColor(0.1, 0.2, 0.3, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    for (const [index, testCase] of testCases.entries()) {
      runCase(index, () => testCase.draw(frame));
      checkTile(testCase);
    }
    const request = new XMLHttpRequest();
    request.open('POST', '/report', false);
    request.send(JSON.stringify({ frame: frame++, caseCount: testCases.length, failures: [...failures] }));
    requestAnimationFrame(drawFrame);
  });
}
