// Reads textures and renderbuffers by drawing them into an RGBA8 target, which works for every format and in both
// versions of WebGL. The page's state is the same afterwards.

/** The directions that the faces of a cube map have at the position `p`, which lies between -1 and 1. */
const CUBE_DIRECTIONS = [
  '1., -p.y, -p.x',
  '-1., -p.y, p.x',
  'p.x, 1., p.y',
  'p.x, -1., -p.y',
  'p.x, -p.y, 1.',
  '-p.x, -p.y, -1.',
];

/** GLSL ES 1.00 has no bit operations, so this builds the four bytes of a float with arithmetic. */
const FLOAT_ENCODER = `
vec4 encodeWord(float value) {
  float magnitude = abs(value), signBit = value < 0. ? 128. : 0.;
  if (!(magnitude >= 1.17549435e-38)) return vec4(0.);
  if (magnitude > 1.7e38) return vec4(0., 0., 128., 127. + signBit) / 255.;
  float exponent = floor(log2(magnitude)), mantissa = magnitude * exp2(-exponent);
  if (mantissa < 1.) { mantissa *= 2.; exponent -= 1.; }
  if (mantissa >= 2.) { mantissa *= .5; exponent += 1.; }
  mantissa = floor((mantissa - 1.) * 8388608.);
  exponent += 127.;
  return vec4(mod(mantissa, 256.), mod(floor(mantissa / 256.), 256.),
              floor(mantissa / 65536.) + mod(exponent, 2.) * 128., floor(exponent / 2.) + signBit) / 255.;
}`;
const BIT_ENCODER = `
vec4 encodeWord(uint bits) { return vec4(uvec4(bits) >> uvec4(0, 8, 16, 24) & 255u) / 255.; }
vec4 encodeWord(int value) { return encodeWord(uint(value)); }
vec4 encodeWord(float value) { return encodeWord(floatBitsToUint(value)); }`;

/**
 * Returns the part of a fragment shader that writes the texels of a texture in the form that packTexels takes.
 * @type {(isWebGL2: boolean, target: number, format: TexelFormat, face: number) => string}
 */
function createReadingCode(isWebGL2, target, format, face) {
  const prefix = format.kind === 'int' ? 'i' : format.kind === 'uint' ? 'u' : '';
  const [dimension, coordinate] =
    target === GL.TEXTURE_2D
      ? ['2D', 'uv']
      : target === GL.TEXTURE_CUBE_MAP
        ? ['Cube', `vec3(${CUBE_DIRECTIONS[face]})`]
        : [target === GL.TEXTURE_3D ? '3D' : '2DArray', 'vec3(uv, layer)'];
  const color =
    format.kind === 'srgb'
      ? 'vec4(mix(t.rgb * 12.92, 1.055 * pow(t.rgb, vec3(1. / 2.4)) - .055, step(.0031308, t.rgb)), t.a)'
      : hasByteChannels(format)
        ? 't'
        : 'encodeWord(channel == 0 ? t.r : channel == 1 ? t.g : channel == 2 ? t.b : t.a)';
  return `${isWebGL2 ? BIT_ENCODER : FLOAT_ENCODER}
uniform highp ${prefix}sampler${dimension} source;
uniform vec2 origin, size;
uniform float layer;
uniform int channel;
vec4 getColor() {
  vec2 uv = (gl_FragCoord.xy + origin) / size, p = 2. * uv - 1.;
  ${prefix}vec4 t = texture${isWebGL2 ? '' : dimension}(source, ${coordinate});
  return ${color};
}`;
}

class TexelReader {
  /** @param {TrackedContext} context */
  constructor(context) {
    this.context = context;
    this.gl = context.gl;
    /** @type {Map<string, WebGLProgram>} */
    this.programs = new Map();
    /** @type {WebGLVertexArrayObject | undefined} */
    this.vertexArray = undefined;
    /** @type {(() => void)[]} */
    this.cleanups = [];
  }

  /**
   * Calls `work`, and then restores the state and deletes the temporary objects.
   * @template Result
   * @param {string} operation Completes "cannot ..." in an error.
   * @param {() => Result} work
   * @returns {Result}
   */
  runTemporarily(operation, work) {
    const { context, gl, cleanups } = this;
    context.saveErrors();
    const state = STATE_ITEMS.map(item => item.query(context));
    try {
      if (context.isWebGL2) {
        this.restoreBinding(GL.DRAW_FRAMEBUFFER_BINDING, old => gl.bindFramebuffer(GL.DRAW_FRAMEBUFFER, old));
        this.restoreBinding(GL.READ_FRAMEBUFFER_BINDING, old => gl.bindFramebuffer(GL.READ_FRAMEBUFFER, old));
        for (const target of [GL.PIXEL_PACK_BUFFER, GL.PIXEL_UNPACK_BUFFER]) {
          this.restoreBinding(BUFFER_BINDINGS.get(target), old => gl.bindBuffer(target, old));
          gl.bindBuffer(target, null);
        }
        if (gl.getParameter(GL.TRANSFORM_FEEDBACK_ACTIVE) && !gl.getParameter(GL.TRANSFORM_FEEDBACK_PAUSED)) {
          gl.pauseTransformFeedback();
          cleanups.push(() => gl.resumeTransformFeedback());
        }
      } else {
        this.restoreBinding(GL.FRAMEBUFFER_BINDING, old => gl.bindFramebuffer(GL.FRAMEBUFFER, old));
      }
      for (const name of [
        GL.PACK_ALIGNMENT,
        ...(context.isWebGL2 ? [GL.PACK_ROW_LENGTH, GL.PACK_SKIP_PIXELS, GL.PACK_SKIP_ROWS] : []),
      ]) {
        this.restoreBinding(name, old => gl.pixelStorei(name, old));
        gl.pixelStorei(name, name === GL.PACK_ALIGNMENT ? 1 : 0);
      }
      const result = work(),
        error = gl.getError();
      if (error && !gl.isContextLost())
        throw new CaptureError(`cannot ${operation}: GL error 0x${error.toString(16)}`);
      return result;
    } finally {
      while (cleanups.length) cleanups.pop()?.();
      for (const [name, ...args] of state.filter(call => call !== null)) Reflect.get(gl, name)(...args);
      while (gl.getError());
    }
  }

  /** @type {(name: number, restore: (old: any) => void) => void} */
  restoreBinding(name, restore) {
    const old = this.gl.getParameter(name);
    this.cleanups.push(() => restore(old));
  }

  /** Binds `texture` to the active unit, and returns the function that undoes this.
   * @type {(target: number, texture: WebGLTexture) => () => void} */
  bindTexture(target, texture) {
    const old = this.gl.getParameter(TEXTURE_BINDINGS.get(target) ?? 0);
    this.gl.bindTexture(target, texture);
    return () => this.gl.bindTexture(target, old);
  }

  /** @type {(internal: number, width: number, height: number) => WebGLTexture} */
  createTexture(internal, width, height) {
    const { gl } = this,
      texture = gl.createTexture(),
      unbind = this.bindTexture(GL.TEXTURE_2D, texture);
    this.cleanups.push(() => gl.deleteTexture(texture));
    if (this.context.isWebGL2) gl.texStorage2D(GL.TEXTURE_2D, 1, internal, width, height);
    else gl.texImage2D(GL.TEXTURE_2D, 0, GL.RGBA, width, height, 0, GL.RGBA, GL.UNSIGNED_BYTE, null);
    unbind();
    return texture;
  }

  /** @type {(target: number) => void} */
  bindNewFramebuffer(target) {
    const framebuffer = this.gl.createFramebuffer();
    this.cleanups.push(() => this.gl.deleteFramebuffer(framebuffer));
    this.gl.bindFramebuffer(target, framebuffer);
  }

  /** Binds a new RGBA8 target whose channels are all `value`.
   * @type {(width: number, height: number, value: number) => void} */
  bindNewTarget(width, height, value) {
    const { gl } = this,
      hasScissor = gl.isEnabled(GL.SCISSOR_TEST);
    this.bindNewFramebuffer(GL.FRAMEBUFFER);
    gl.framebufferTexture2D(
      GL.FRAMEBUFFER,
      GL.COLOR_ATTACHMENT0,
      GL.TEXTURE_2D,
      this.createTexture(GL.RGBA8, width, height),
      0,
    );
    gl.colorMask(true, true, true, true);
    gl.clearColor(value, value, value, value);
    gl.disable(GL.SCISSOR_TEST);
    gl.clear(GL.COLOR_BUFFER_BIT);
    if (hasScissor) gl.enable(GL.SCISSOR_TEST);
  }

  /** @type {(width: number, height: number) => Uint8Array} */
  readPixels(width, height) {
    const pixels = new Uint8Array(4 * width * height);
    this.gl.readPixels(0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, pixels);
    return pixels;
  }

  disableCapabilities() {
    for (const item of STATE_ITEMS) {
      const [name, capability] = (item.trigger === 'enable' && item.query(this.context)) || [];
      if (name?.startsWith('enable')) this.gl.disable(Number(capability));
    }
  }

  /**
   * Prepares to cover a target of `width` by `height` pixels with the result of getColor() in `code`.
   * @type {(code: string, width: number, height: number) => (name: string) => WebGLUniformLocation | null}
   */
  useProgram(code, width, height) {
    const { gl } = this,
      { isWebGL2 } = this.context;
    const program = getOrCreate(this.programs, code, () => {
      const linked = gl.createProgram(),
        head = `${isWebGL2 ? '#version 300 es\n' : ''}precision highp float; precision highp int;\n`;
      /** @type {[number, string][]} */
      const stages = [
        [
          GL.VERTEX_SHADER,
          `${isWebGL2 ? 'in' : 'attribute'} vec4 position; void main() { gl_Position = position; }`,
        ],
        [
          GL.FRAGMENT_SHADER,
          code +
            (isWebGL2
              ? 'out vec4 color; void main() { color = getColor(); }'
              : 'void main() { gl_FragColor = getColor(); }'),
        ],
      ];
      for (const [type, text] of stages) {
        const shader = /** @type {WebGLShader} */ (gl.createShader(type));
        gl.shaderSource(shader, head + text);
        gl.compileShader(shader);
        gl.attachShader(linked, shader);
      }
      gl.bindAttribLocation(linked, 0, 'position');
      gl.linkProgram(linked);
      return linked;
    });
    this.restoreBinding(GL.CURRENT_PROGRAM, old => gl.useProgram(old));
    gl.useProgram(program);
    if (!gl.createVertexArray)
      addExtensionFunctions(this.context, gl.getExtension('OES_vertex_array_object'));
    this.restoreBinding(GL.VERTEX_ARRAY_BINDING, old => gl.bindVertexArray(old));
    const isNew = !this.vertexArray;
    gl.bindVertexArray((this.vertexArray ??= gl.createVertexArray()));
    if (isNew) {
      this.restoreBinding(GL.ARRAY_BUFFER_BINDING, old => gl.bindBuffer(GL.ARRAY_BUFFER, old));
      gl.bindBuffer(GL.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(GL.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), GL.STATIC_DRAW);
      gl.vertexAttribPointer(0, 2, GL.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(0);
    }
    gl.viewport(0, 0, width, height);
    return name => gl.getUniformLocation(program, name);
  }

  /** @type {(image: SourceImage, level: number, layer: number, box: Box) => DataBlob} */
  drawTexture({ texture, target, base }, level, layer, box) {
    const { gl } = this,
      { isWebGL2, extensions } = this.context,
      { format } = base;
    const size = getMipLevel(base, level, target),
      unit = gl.getParameter(GL.ACTIVE_TEXTURE) - GL.TEXTURE0;
    this.disableCapabilities();
    this.bindNewTarget(box.width, box.height, 0);
    this.cleanups.push(this.bindTexture(target, /** @type {WebGLTexture} */ (texture)));
    // WebGL 1 has no base level. There, the size of the target selects the level.
    /** @type {number[][]} */
    const parameters = [
      [GL.TEXTURE_MIN_FILTER, isWebGL2 || !level ? GL.NEAREST : GL.NEAREST_MIPMAP_NEAREST],
      [GL.TEXTURE_MAG_FILTER, GL.NEAREST],
      [GL.TEXTURE_WRAP_S, GL.CLAMP_TO_EDGE],
      [GL.TEXTURE_WRAP_T, GL.CLAMP_TO_EDGE],
    ];
    if (extensions.has('ext_texture_filter_anisotropic')) parameters.push([TEXTURE_MAX_ANISOTROPY, 1]);
    if (isWebGL2) {
      parameters.push(
        [GL.TEXTURE_BASE_LEVEL, level],
        [GL.TEXTURE_MAX_LEVEL, level],
        [GL.TEXTURE_COMPARE_MODE, GL.NONE],
      );
      this.restoreBinding(GL.SAMPLER_BINDING, old => gl.bindSampler(unit, old));
      gl.bindSampler(unit, null);
    }
    for (const [name, value] of parameters) {
      const old = gl.getTexParameter(target, name);
      this.cleanups.push(() => gl.texParameterf(target, name, old));
      gl.texParameterf(target, name, value);
    }
    const face = target === GL.TEXTURE_CUBE_MAP ? layer : 0;
    const getLocation = this.useProgram(
      createReadingCode(isWebGL2, target, format, face),
      box.width,
      box.height,
    );
    gl.uniform1i(getLocation('source'), unit);
    gl.uniform2f(getLocation('origin'), box.x, box.y);
    gl.uniform2f(getLocation('size'), size.width, size.height);
    gl.uniform1f(getLocation('layer'), target === GL.TEXTURE_3D ? (layer + 0.5) / size.depth : layer);
    return packTexels(
      format,
      (hasByteChannels(format) ? [0] : format.channels).map(channel => {
        gl.uniform1i(getLocation('channel'), channel);
        gl.drawArrays(GL.TRIANGLES, 0, 3);
        return this.readPixels(box.width, box.height);
      }),
    );
  }

  /** @type {(framebuffer: number, point: number, image: SourceImage, level: number, layer: number) => void} */
  attachImage(framebuffer, point, { texture, renderbuffer, target }, level, layer) {
    const { gl } = this;
    if (!texture) gl.framebufferRenderbuffer(framebuffer, point, GL.RENDERBUFFER, renderbuffer ?? null);
    else if (target === GL.TEXTURE_2D) gl.framebufferTexture2D(framebuffer, point, target, texture, level);
    else if (target === GL.TEXTURE_CUBE_MAP)
      gl.framebufferTexture2D(framebuffer, point, GL.TEXTURE_CUBE_MAP_POSITIVE_X + layer, texture, level);
    else gl.framebufferTextureLayer(framebuffer, point, texture, level, layer);
  }

  /** Returns a texture with the content of the renderbuffer `image`, whose samples are resolved.
   * @type {(image: SourceImage) => SourceImage} */
  resolveRenderbuffer(image) {
    const { gl } = this,
      { format, width, height } = image.base,
      point = getAttachmentPoint(format);
    const copy = {
      texture: this.createTexture(format.internal, width, height),
      target: GL.TEXTURE_2D,
      base: image.base,
      sampleCount: 0,
    };
    this.disableCapabilities();
    this.bindNewFramebuffer(GL.READ_FRAMEBUFFER);
    this.attachImage(GL.READ_FRAMEBUFFER, point, image, 0, 0);
    this.bindNewFramebuffer(GL.DRAW_FRAMEBUFFER);
    this.attachImage(GL.DRAW_FRAMEBUFFER, point, copy, 0, 0);
    const mask = format.kind === 'depth' ? GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT : GL.COLOR_BUFFER_BIT;
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, mask, GL.NEAREST);
    return copy;
  }

  /** Returns the colors or depths in `box` of one level and layer. The result is undefined if WebGL hides them.
   * @type {(image: SourceImage, level: number, layer: number, box: Box) => DataBlob | undefined} */
  readTexels(image, level, layer, box) {
    const { gl } = this,
      { format } = image.base;
    const canSample = image.texture || (image.renderbuffer && this.context.isWebGL2);
    if (!canSample && !hasByteChannels(format)) return undefined;
    return this.runTemporarily(`read an image of format 0x${format.internal.toString(16)}`, () => {
      if (canSample)
        return this.drawTexture(image.texture ? image : this.resolveRenderbuffer(image), level, layer, box);
      if (image.renderbuffer) {
        this.bindNewFramebuffer(GL.FRAMEBUFFER);
        this.attachImage(GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, image, 0, 0);
      } else {
        gl.bindFramebuffer(GL.FRAMEBUFFER, null);
      }
      if (!image.renderbuffer && this.context.isWebGL2) {
        this.restoreBinding(GL.READ_BUFFER, old => gl.readBuffer(old));
        gl.readBuffer(GL.BACK);
      }
      return packTexels(format, [this.readPixels(box.width, box.height)]);
    });
  }

  /** Returns the stencil values of one level and layer, which it finds with one stencil test for each bit.
   * @type {(image: SourceImage, level: number, layer: number) => DataBlob | undefined} */
  readStencil(image, level, layer) {
    const { gl } = this,
      { format, width, height } = getMipLevel(image.base, level, image.target);
    if ((!image.texture && !image.renderbuffer) || (image.sampleCount && format.kind === 'stencil'))
      return undefined;
    return this.runTemporarily('read a stencil buffer', () => {
      const source = image.sampleCount ? this.resolveRenderbuffer(image) : image;
      this.disableCapabilities();
      this.bindNewTarget(width, height, 0);
      this.attachImage(GL.FRAMEBUFFER, getAttachmentPoint(format), source, level, layer);
      const getLocation = this.useProgram(
        'uniform float bit; vec4 getColor() { return vec4(bit); }',
        width,
        height,
      );
      gl.enable(GL.STENCIL_TEST);
      gl.stencilOp(GL.KEEP, GL.KEEP, GL.KEEP);
      gl.stencilMask(0);
      gl.enable(GL.BLEND);
      gl.blendEquation(GL.FUNC_ADD);
      gl.blendFunc(GL.ONE, GL.ONE);
      for (let bit = 1; bit < 256; bit *= 2) {
        gl.stencilFunc(GL.EQUAL, bit, bit);
        gl.uniform1f(getLocation('bit'), bit / 255);
        gl.drawArrays(GL.TRIANGLES, 0, 3);
      }
      return packTexels(getTexelFormat(GL.STENCIL_INDEX8), [this.readPixels(width, height)]);
    });
  }

  /** Returns whether `draw`, which repeats the page's draw call, writes every pixel of a target of this size.
   * @type {(width: number, height: number, draw: () => void) => boolean} */
  isTargetCovered(width, height, draw) {
    const { gl } = this;
    return this.runTemporarily('test the coverage of a draw call', () => {
      this.bindNewTarget(width, height, 1);
      gl.enable(GL.BLEND);
      gl.blendEquation(GL.FUNC_ADD);
      gl.blendFunc(GL.ZERO, GL.ZERO);
      draw();
      return !gl.getError() && !new Uint32Array(this.readPixels(width, height).buffer).some(Boolean);
    });
  }
}

/** @type {(format: TexelFormat) => number} */
const getAttachmentPoint = ({ kind, hasStencil }) =>
  kind === 'stencil'
    ? GL.STENCIL_ATTACHMENT
    : kind !== 'depth'
      ? GL.COLOR_ATTACHMENT0
      : hasStencil
        ? GL.DEPTH_STENCIL_ATTACHMENT
        : GL.DEPTH_ATTACHMENT;
