// Updates a TrackedContext after the calls that change textures, buffers and programs.

/**
 * Returns the bytes that the arguments srcData, srcOffset and length of an upload select, or undefined if they are out
 * of range. WebGL 1 ignores the last two.
 * @param {TrackedContext} context
 * @param {any[]} source
 */
function getSourceBytes({ isWebGL2 }, [data, ...range]) {
  if (!ArrayBuffer.isView(data)) return new Uint8Array(data);
  const unit = Reflect.get(data, 'BYTES_PER_ELEMENT') ?? 1,
    [offset = 0, length = 0] = isWebGL2 ? range : [];
  const start = offset * unit,
    end = length ? start + length * unit : data.byteLength;
  return start >= 0 && start <= end && end <= data.byteLength
    ? new Uint8Array(data.buffer, data.byteOffset + start, end - start)
    : undefined;
}

/**
 * Returns the width and height with which the browser uploads an image, a canvas or a video.
 * @param {any} source
 * @returns {[number, number]}
 */
function getSourceSize(source) {
  const isVector = /^data:image\/svg|\.svg([?#]|$)/i.test(source.currentSrc ?? '');
  const prefix = isVector ? undefined : ['video', 'natural', 'display'].find(name => source[`${name}Width`]);
  return prefix ? [source[`${prefix}Width`], source[`${prefix}Height`]] : [source.width, source.height];
}

/**
 * Returns the image that lies `count` mip levels below `base` in a texture of type `target`.
 * @param {TextureLevel} base
 * @param {number} count It may be negative.
 * @param {number} target
 * @returns {TextureLevel}
 */
function getMipLevel({ format, width, height, depth }, count, target) {
  /** @type {(size: number) => number} */
  const scale = size => Math.max(1, Math.floor(size / 2 ** count));
  return {
    format,
    width: scale(width),
    height: scale(height),
    depth: target === GL.TEXTURE_3D ? scale(depth) : depth,
  };
}

/** @type {(level: TextureLevel, target: number) => number} */
const countMipLevels = ({ width, height, depth }, target) =>
  32 - Math.clz32(Math.max(width, height, target === GL.TEXTURE_3D ? depth : 1));

/** @type {(a: TextureLevel | undefined, b: TextureLevel) => boolean} */
const areLevelsEqual = (a, b) =>
  a?.format.internal === b.format.internal &&
  a.width === b.width &&
  a.height === b.height &&
  a.depth === b.depth;

/**
 * Defines all faces of the levels from `first` to before `end`, where `base` is the image of level `first`.
 * @type {(texture: TrackedTexture, base: TextureLevel, first: number, end: number) => void}
 */
function defineMipChain(texture, base, first, end) {
  for (let level = first; level < end; level++) {
    texture.levels[level] = Array(texture.target === GL.TEXTURE_CUBE_MAP ? 6 : 1).fill(
      getMipLevel(base, level - first, texture.target),
    );
  }
  texture.texelCache.clear();
}

/**
 * Notes that the page has replaced one image of the bound texture.
 * @type {(context: TrackedContext, target: number, level: number, format: TexelFormat, size: number[]) => void}
 */
function defineImage(context, target, level, format, [width, height, depth = 1]) {
  const texture = context.getBoundTexture(target),
    face = getFaceIndex(target);
  if (!texture) return;
  (texture.levels[level] ??= [])[face] = { format, width: width | 0, height: height | 0, depth: depth | 0 };
  texture.texelCache.clear();
  for (const [key, [uploadLevel, , , layer]] of texture.compressedUploads) {
    if (uploadLevel === level && (!isCubeFace(target) || layer === face))
      texture.compressedUploads.delete(key);
  }
  context.frame?.images.forgetImage(texture);
}

/**
 * Keeps the data of a compressed upload. `region` is x, y, z, width, height and depth, and `source` is the
 * arguments that select the data, in an array or in the unpack buffer.
 * @type {(context: TrackedContext, target: number, level: number, region: number[], source: any[]) => void}
 */
function saveCompressedUpload(context, target, level, [x, y, z, ...size], source) {
  const texture = context.getBoundTexture(target),
    region = [level, x, y, z + getFaceIndex(target), ...size];
  const bytes =
    typeof source[0] === 'number'
      ? context
          .readBuffer(context.gl.getParameter(GL.PIXEL_UNPACK_BUFFER_BINDING))
          .subarray(source[1], source[1] + source[0])
      : getSourceBytes(context, source);
  if (!texture || !bytes) return;
  texture.compressedUploads.delete(region.join());
  texture.compressedUploads.set(region.join(), [...region, internBlob(bytes.slice())]);
  context.frame?.images.forgetImage(texture);
}

/** @type {(context: TrackedContext, target: number, level: number, box: Box, layer: number, layerCount: number) => void} */
function invalidateTexels(context, target, level, box, layer, layerCount) {
  const texture = context.getBoundTexture(target);
  texture?.texelCache.clear();
  if (texture) context.frame?.images.invalidateTexels(texture, level, box, layer, layerCount);
}

/** @type {CallHandler} */
function trackTextureStorage(context, [target, levelCount, internal, width, height, depth = 1]) {
  const texture = context.getBoundTexture(target);
  if (!texture) return;
  texture.isImmutable = true;
  texture.levels = [];
  defineMipChain(
    texture,
    { format: getTexelFormat(internal), width: width | 0, height: height | 0, depth },
    0,
    levelCount,
  );
  context.frame?.images.forgetImage(texture);
}

/** @type {(context: TrackedContext, internal: number, width: number, height: number) => void} */
function trackRenderbufferStorage(context, internal, width, height) {
  const { gl } = context;
  const sampleCount = context.isWebGL2
    ? gl.getRenderbufferParameter(GL.RENDERBUFFER, GL.RENDERBUFFER_SAMPLES)
    : 0;
  context.renderbuffers.set(gl.getParameter(GL.RENDERBUFFER_BINDING), {
    format: getTexelFormat(internal),
    width: width | 0,
    height: height | 0,
    depth: 1,
    sampleCount,
  });
}

/** @type {(context: TrackedContext, texture: WebGLTexture | null, target: number) => void} */
function trackAttachment(context, texture, target) {
  if (texture)
    getOrCreate(context.textures, texture, () => new TrackedTexture(texture, target)).isRenderTarget = true;
}

/** @type {(context: TrackedContext, buffer: TrackedBuffer | undefined, start: number, end: number) => void} */
function trackGpuWrite(context, buffer, start, end) {
  if (!buffer) return;
  buffer.isGpuWritten = true;
  context.frame?.inputs.invalidateBytes(buffer, start, end);
}

/** @type {(context: TrackedContext, capability: number, mask: number, isEnabled: boolean) => void} */
function trackBlending(context, capability, mask, isEnabled) {
  if (capability === GL.BLEND)
    context.blendMask = isEnabled ? context.blendMask | mask : context.blendMask & ~mask;
}

/** @type {Partial<Record<string, CallHandler>>} These run after a call that has set no error. */
const ALLOCATION_TRACKERS = {
  texImage2D(context, args) {
    const [target, level, internal] = args,
      hasSize = args.length > 6;
    defineImage(
      context,
      target,
      level,
      getTexelFormat(internal, args[hasSize ? 7 : 4]),
      hasSize ? args.slice(3, 5) : getSourceSize(args[5]),
    );
  },
  texImage3D: (context, [target, level, internal, width, height, depth, , , type]) =>
    defineImage(context, target, level, getTexelFormat(internal, type), [width, height, depth]),
  compressedTexImage2D(context, [target, level, internal, width, height, , ...source]) {
    defineImage(context, target, level, getTexelFormat(internal), [width, height]);
    saveCompressedUpload(context, target, level, [0, 0, 0, width, height, 1], source);
  },
  compressedTexImage3D(context, [target, level, internal, width, height, depth, , ...source]) {
    defineImage(context, target, level, getTexelFormat(internal), [width, height, depth]);
    saveCompressedUpload(context, target, level, [0, 0, 0, width, height, depth], source);
  },
  compressedTexSubImage2D: (context, [target, level, x, y, width, height, , ...source]) =>
    saveCompressedUpload(context, target, level, [x, y, 0, width, height, 1], source),
  compressedTexSubImage3D: (context, [target, level, x, y, z, width, height, depth, , ...source]) =>
    saveCompressedUpload(context, target, level, [x, y, z, width, height, depth], source),
  texStorage2D: trackTextureStorage,
  texStorage3D: trackTextureStorage,
  renderbufferStorage: (context, [, internal, width, height]) =>
    trackRenderbufferStorage(context, internal, width, height),
  renderbufferStorageMultisample: (context, [, , internal, width, height]) =>
    trackRenderbufferStorage(context, internal, width, height),
  copyTexImage2D(context, [target, level, internal, x, y, width, height]) {
    const format = getTexelFormat(internal),
      old = context.getBoundTexture(target)?.levels[level]?.[getFaceIndex(target)];
    if (!areLevelsEqual(old, { format, width, height, depth: 1 }))
      defineImage(context, target, level, format, [width, height]);
    context.getBoundTexture(target)?.texelCache.clear();
    context.frame?.prepareCopy(target, level, 0, 0, 0, x, y, width, height)?.();
  },
  generateMipmap(context, [target]) {
    const texture = context.getBoundTexture(target);
    if (!texture) return;
    const [first, last] = getLevelRange(context, texture),
      base = texture.levels[first]?.[0];
    if (!base) return;
    const end = Math.min(first + countMipLevels(base, target), last + 1);
    defineMipChain(texture, base, first, end);
    context.frame?.images.generateMipmap(texture, first, end);
  },
};

/** @type {Record<string, CallHandler>} These run after every call, and check for themselves whether it had an effect. */
const CALL_TRACKERS = {
  texSubImage2D(context, args) {
    const [target, level, x, y] = args,
      [width, height] = args.length > 7 ? args.slice(4, 6) : getSourceSize(args[6]);
    invalidateTexels(context, target, level, { x, y, width, height }, getFaceIndex(target), 1);
  },
  texSubImage3D: (context, [target, level, x, y, z, width, height, depth]) =>
    invalidateTexels(context, target, level, { x, y, width, height }, z, depth),
  copyTexSubImage2D: (context, [target]) => context.getBoundTexture(target)?.texelCache.clear(),
  copyTexSubImage3D: (context, [target]) => context.getBoundTexture(target)?.texelCache.clear(),
  texParameteri: (context, [target]) => context.getBoundTexture(target)?.parameterCache.clear(),
  texParameterf: (context, [target]) => context.getBoundTexture(target)?.parameterCache.clear(),
  framebufferTexture2D: (context, [, , target, texture]) =>
    trackAttachment(context, texture, isCubeFace(target) ? GL.TEXTURE_CUBE_MAP : target),
  framebufferTextureLayer: (context, [, , texture]) => trackAttachment(context, texture, GL.TEXTURE_2D_ARRAY),
  // The first binding fixes the type of a texture.
  bindTexture: (context, [target, texture]) =>
    void (texture && !context.textures.has(texture) && context.getBoundTexture(target)),

  bufferData(context, [target, data, usage, offset, length]) {
    const buffer = BUFFER_BINDINGS.has(target) && context.gl.getParameter(BUFFER_BINDINGS.get(target));
    if (!buffer || data === null || data < 0) return;
    const bytes =
      typeof data === 'object'
        ? getSourceBytes(context, [data, offset, length])?.slice()
        : new Uint8Array(data);
    if (!bytes) return;
    const old = context.buffers.get(buffer);
    if (old?.bytes.length === bytes.length) {
      old.bytes = bytes;
      context.frame?.inputs.invalidateBytes(old, 0, bytes.length);
    } else {
      context.buffers.set(buffer, { bytes, usage, isGpuWritten: old?.isGpuWritten ?? false });
    }
  },
  bufferSubData(context, [target, start, ...source]) {
    const buffer = context.getBoundBuffer(target),
      bytes = getSourceBytes(context, source);
    if (!buffer || !bytes || !(start >= 0 && start + bytes.length <= buffer.bytes.length)) return;
    buffer.bytes.set(bytes, start);
    context.frame?.inputs.invalidateBytes(buffer, start, start + bytes.length);
  },
  copyBufferSubData: (context, [, target, , start, size]) =>
    trackGpuWrite(context, context.getBoundBuffer(target), start, start + size),
  readPixels(context, [, , , , , , destination]) {
    if (typeof destination === 'number') {
      trackGpuWrite(context, context.getBoundBuffer(GL.PIXEL_PACK_BUFFER), destination, Infinity);
    }
  },
  beginTransformFeedback(context) {
    for (const [buffer] of getFeedbackBindings(context)) {
      const tracked = context.buffers.get(buffer);
      if (tracked) tracked.isGpuWritten = true;
    }
  },

  compileShader(context, [shader]) {
    const source = context.gl.getShaderSource(shader) ?? '';
    const isVertex = context.gl.getShaderParameter(shader, GL.SHADER_TYPE) === GL.VERTEX_SHADER;
    context.shaders.set(shader, { isVertex, source });
  },
  linkProgram(context, [program]) {
    const shaders = (context.gl.getAttachedShaders(program) ?? []).map(shader => context.shaders.get(shader));
    context.programs.set(program, {
      vertex: shaders.find(shader => shader?.isVertex)?.source,
      fragment: shaders.find(shader => shader && !shader.isVertex)?.source,
      extensions: [...context.extensions].sort(),
    });
  },
  getUniformLocation(context, [program, name], location) {
    const [, baseName, element = '0'] = /^(.*?)(?:\[(\d+)\])?$/s.exec(name) ?? [];
    if (location)
      context.locations.set(location, {
        program: context.programs.get(program),
        name: baseName,
        element: +element,
      });
  },

  enable: (context, [capability]) => trackBlending(context, capability, -1, true),
  disable: (context, [capability]) => trackBlending(context, capability, -1, false),
  enablei: (context, [capability, index]) => trackBlending(context, capability, 1 << index, true),
  disablei: (context, [capability, index]) => trackBlending(context, capability, 1 << index, false),
  provokingVertex: (context, [mode]) => void (context.usesFirstProvokingVertex = mode === 0x8e4d),
};
