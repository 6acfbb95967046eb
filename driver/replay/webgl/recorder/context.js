// What the recorder knows about a context between frames. It tracks only what WebGL cannot report later: the
// sizes and formats of textures, compressed texels, the contents of buffers, and the sources of linked programs.

/**
 * @typedef {{format: TexelFormat, width: number, height: number, depth: number}} TextureLevel
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{bytes: Uint8Array<ArrayBuffer>, usage: number, isGpuWritten: boolean}} TrackedBuffer
 * @typedef {{vertex?: string, fragment?: string, extensions: string[], layout?: ProgramLayout}} LinkedProgram
 * @typedef {(context: TrackedContext, args: any[], result: any) => void} CallHandler
 */

class TrackedTexture {
  /**
   * @param {WebGLTexture} texture
   * @param {number} target
   */
  constructor(texture, target) {
    this.texture = texture;
    this.target = target;
    /** @type {TextureLevel[][]} The images by level and by cube face. */
    this.levels = [];
    this.isImmutable = false;
    this.isRenderTarget = false;
    /** @type {Map<string, (number | DataBlob)[]>} The arguments of compressed uploads, by their region. */
    this.compressedUploads = new Map();
    /** @type {Map<string, DataBlob>} Texels that were read for an earlier frame and have not changed. */
    this.texelCache = new Map();
    /** @type {Map<number, number>} */
    this.parameterCache = new Map();
  }
}

const TEXTURE_BINDINGS = new Map(
  /** @type {[number, number][]} */ ([
    [GL.TEXTURE_2D, GL.TEXTURE_BINDING_2D],
    [GL.TEXTURE_CUBE_MAP, GL.TEXTURE_BINDING_CUBE_MAP],
    [GL.TEXTURE_3D, GL.TEXTURE_BINDING_3D],
    [GL.TEXTURE_2D_ARRAY, GL.TEXTURE_BINDING_2D_ARRAY],
  ]),
);
const BUFFER_BINDINGS = new Map(
  [
    'ARRAY',
    'ELEMENT_ARRAY',
    'COPY_READ',
    'COPY_WRITE',
    'PIXEL_PACK',
    'PIXEL_UNPACK',
    'TRANSFORM_FEEDBACK',
    'UNIFORM',
  ].map(name => [Reflect.get(GL, `${name}_BUFFER`), Reflect.get(GL, `${name}_BUFFER_BINDING`)]),
);

/** @type {(target: number) => boolean} */
const isCubeFace = target =>
  target >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z;
/** @type {(target: number) => number} */
const getFaceIndex = target => (isCubeFace(target) ? target - GL.TEXTURE_CUBE_MAP_POSITIVE_X : 0);
/** @type {(name: string) => string} */
const removeVendorSuffix = name => name.replace(/(ANGLE|EXT|OES|WEBGL)$/, '');

/**
 * Returns the value of `key` in `map`, which `create` supplies if it is absent.
 * @template Key, Value
 * @param {{get(key: Key): Value | undefined, set(key: Key, value: Value): unknown}} map
 * @param {Key} key
 * @param {() => Value} create
 * @returns {Value}
 */
function getOrCreate(map, key, create) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

class TrackedContext {
  /**
   * @param {WebGL2RenderingContext} original
   * @param {Map<string, Function>} functions The browser's own functions of the context.
   */
  constructor(original, functions) {
    this.original = original;
    this.isWebGL2 = original instanceof GL;
    /** @type {WebGL2RenderingContext} Calls the browser directly. Extensions add functions without their suffixes. */
    this.gl = /** @type {any} */ (
      Object.fromEntries([...functions].map(([name, call]) => [name, call.bind(original)]))
    );
    /** @type {Set<string>} The extensions that the page has enabled, in lower case. */
    this.extensions = new Set();
    /** @type {number[]} The page's errors that the recorder has taken from getError. */
    this.pendingErrors = [];
    /** @type {WeakMap<WebGLTexture, TrackedTexture>} */
    this.textures = new WeakMap();
    /** @type {WeakMap<WebGLRenderbuffer, TextureLevel & {sampleCount: number}>} */
    this.renderbuffers = new WeakMap();
    /** @type {WeakMap<WebGLBuffer, TrackedBuffer>} */
    this.buffers = new WeakMap();
    /** @type {WeakMap<WebGLShader, {isVertex: boolean, source: string}>} */
    this.shaders = new WeakMap();
    /** @type {WeakMap<WebGLProgram, LinkedProgram>} */
    this.programs = new WeakMap();
    /** @type {WeakMap<WebGLUniformLocation, {program?: LinkedProgram, name: string, element: number}>} */
    this.locations = new WeakMap();
    this.usesIndexedBlend = false;
    /** A bit for each draw buffer that blends. WebGL has no query for it. */
    this.blendMask = 0;
    this.usesFirstProvokingVertex = false;
    /** @type {string | undefined} Why no frame of this context can be recorded. */
    this.failure = undefined;
    /** @type {FrameRecorder | undefined} */
    this.frame = undefined;
    this.schedule = new FrameSchedule(this);
    this.reader = new TexelReader(this);
  }

  getDrawBufferCount() {
    const hasSeveral = this.isWebGL2 || this.extensions.has('webgl_draw_buffers');
    return hasSeveral ? Math.min(this.gl.getParameter(GL.MAX_DRAW_BUFFERS), MAX_DRAW_BUFFER_COUNT) : 1;
  }

  /** Moves the pending errors to `pendingErrors`, and returns whether there were any. */
  saveErrors() {
    let hasError = false;
    for (let error; (error = this.gl.getError()); hasError = true) {
      if (!this.pendingErrors.includes(error)) this.pendingErrors.push(error);
    }
    return hasError;
  }

  /**
   * Returns the texture that is bound to `target` of the active unit. `target` may be a cube face.
   * @param {number} target
   */
  getBoundTexture(target) {
    const bindingTarget = isCubeFace(target) ? GL.TEXTURE_CUBE_MAP : target;
    const binding = TEXTURE_BINDINGS.get(bindingTarget),
      texture = binding && this.gl.getParameter(binding);
    return texture
      ? getOrCreate(this.textures, texture, () => new TrackedTexture(texture, bindingTarget))
      : undefined;
  }

  /** @type {(target: number) => TrackedBuffer | undefined} */
  getBoundBuffer(target) {
    return this.buffers.get(BUFFER_BINDINGS.has(target) && this.gl.getParameter(BUFFER_BINDINGS.get(target)));
  }

  /**
   * Returns the bytes of `buffer`, which remain valid until the page changes it.
   * @param {WebGLBuffer} buffer
   */
  readBuffer(buffer) {
    const { gl } = this,
      tracked = this.buffers.get(buffer);
    if (tracked?.isGpuWritten && gl.isBuffer(buffer)) {
      const previous = gl.getParameter(GL.COPY_READ_BUFFER_BINDING);
      gl.bindBuffer(GL.COPY_READ_BUFFER, buffer);
      gl.getBufferSubData(GL.COPY_READ_BUFFER, 0, tracked.bytes);
      gl.bindBuffer(GL.COPY_READ_BUFFER, previous);
    }
    return tracked?.bytes ?? new Uint8Array();
  }
}
