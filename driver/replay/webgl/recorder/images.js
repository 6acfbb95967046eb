// The textures, renderbuffers and framebuffers of a frame. Each is defined when the frame first uses it, and texels
// are read only if the frame uses them before it overwrites them.

/**
 * @typedef {object} SourceImage A texture, a renderbuffer or, with neither, a buffer of the canvas.
 * @property {WebGLTexture} [texture]
 * @property {WebGLRenderbuffer} [renderbuffer]
 * @property {number} target
 * @property {TextureLevel} base Level 0.
 * @property {number} sampleCount
 *
 * @typedef {object} Surface One aspect of one layer of one mip level.
 * @property {FrameImage} image
 * @property {number} level
 * @property {number} layer A cube face, an array layer or a depth slice.
 * @property {boolean} isStencil
 * @property {boolean} isKnown The commands so far reproduce its content, except for `staleBox`.
 * @property {boolean} isModified
 * @property {Command} [initializer]
 * @property {Box} [staleBox] What the page has uploaded since the last use.
 *
 * @typedef {SourceImage & {id: number, definition: Command, tracked?: TrackedTexture, surfaces: Map<string, Surface>}} FrameImage
 * @typedef {{colors: (Surface | undefined)[], depth?: Surface, stencil?: Surface, drawMask: number, readIndex: number}} Attachments
 */

const TEXTURE_MAX_ANISOTROPY = 0x84fe,
  DEPTH_STENCIL_TEXTURE_MODE = 0x90ea;
const LEVEL_COUNT_ARGUMENT = 4;

/** Returns a parameter of `texture`, which is bound to the active unit.
 * @type {(context: TrackedContext, texture: TrackedTexture, name: number) => number} */
const getTextureParameter = (context, texture, name) =>
  getOrCreate(texture.parameterCache, name, () => context.gl.getTexParameter(texture.target, name));

/** Returns the first and last level that `texture`, which is bound to the active unit, may sample.
 * @type {(context: TrackedContext, texture: TrackedTexture) => [number, number]} */
function getLevelRange(context, texture) {
  if (!context.isWebGL2) return [0, 1000];
  const first = getTextureParameter(context, texture, GL.TEXTURE_BASE_LEVEL);
  const last = getTextureParameter(context, texture, GL.TEXTURE_MAX_LEVEL),
    limit = texture.levels.length - 1;
  return texture.isImmutable
    ? [Math.min(first, limit), Math.min(Math.max(first, last), limit)]
    : [first, last];
}

/** @type {(surface: Surface) => TextureLevel} */
const getSurfaceSize = ({ image, level }) => getMipLevel(image.base, level, image.target);

/** @type {(image: FrameImage, level: number) => number} */
const countLayers = ({ base, target }, level) =>
  target === GL.TEXTURE_CUBE_MAP ? 6 : getMipLevel(base, level, target).depth;

class FrameImages {
  /** @param {FrameRecorder} frame */
  constructor(frame) {
    this.frame = frame;
    this.context = frame.context;
    /** @type {Map<object | string, FrameImage>} */
    this.images = new Map();
    /** @type {Surface[]} */
    this.surfaces = [];
    /** @type {Map<number, Attachments | undefined>} For the draw and read bindings. Many calls clear it. */
    this.attachmentCache = new Map();
  }

  /** @type {(source: SourceImage, levelCount: number, tracked?: TrackedTexture) => FrameImage} */
  defineImage(source, levelCount, tracked) {
    const { format, width, height, depth } = source.base,
      id = this.frame.objectCount++;
    const isTexture = source.texture || (!source.sampleCount && !isOneOf(format.kind, 'depth', 'stencil'));
    /** @type {Command} */
    const definition = isTexture
      ? [
          'createTexture',
          id,
          source.target,
          format.internal,
          levelCount,
          width,
          height,
          depth,
          ...(format.swizzle ?? IDENTITY_SWIZZLE),
        ]
      : ['createRenderbuffer', id, source.sampleCount, format.internal, width, height];
    this.frame.setup.push(definition);
    return { ...source, id, definition, tracked, surfaces: new Map() };
  }

  /** Returns undefined if `texture` has no storage.
   * @type {(texture: TrackedTexture) => FrameImage | undefined} */
  getTexture(texture) {
    const first = texture.levels.findIndex(faces =>
      faces?.some(face => face.width && face.height && face.depth),
    );
    if (first < 0) return undefined;
    return getOrCreate(this.images, texture, () => {
      const { target } = texture,
        base = getMipLevel(/** @type {TextureLevel} */ (texture.levels[first].find(Boolean)), -first, target);
      const levelCount = Math.min(texture.levels.length, countMipLevels(base, target));
      const image = this.defineImage(
        { texture: texture.texture, target, base, sampleCount: 0 },
        levelCount,
        texture,
      );
      for (const upload of texture.compressedUploads.values()) {
        const level = Number(upload[0]);
        if (this.hasLevel(image, level)) this.frame.setup.push(['uploadCompressed', image.id, ...upload]);
      }
      return image;
    });
  }

  /** Returns whether all faces of `level` exist, and have the size and format that level 0 implies.
   * @type {(image: FrameImage, level: number) => boolean} */
  hasLevel({ tracked, base, target }, level) {
    const expected = getMipLevel(base, level, target),
      faces = tracked?.levels[level] ?? [];
    const faceCount = target === GL.TEXTURE_CUBE_MAP ? 6 : 1;
    return (
      level < countMipLevels(base, target) &&
      faces.filter(face => areLevelsEqual(face, expected)).length === faceCount
    );
  }

  /** Makes the next use of `texture` define a new texture, since the page has replaced its storage.
   * @param {TrackedTexture} texture */
  forgetImage(texture) {
    this.images.delete(texture);
    this.attachmentCache.clear();
  }

  /** @type {(image: FrameImage, level: number, layer: number, isStencil?: boolean) => Surface} */
  getSurface(image, level, layer, isStencil = false) {
    return getOrCreate(image.surfaces, `${level} ${layer} ${isStencil}`, () => {
      const surface = { image, level, layer, isStencil, isKnown: false, isModified: false };
      this.surfaces.push(surface);
      return surface;
    });
  }

  /** Returns the command that gives `box` of `surface` its present content.
   * @type {(surface: Surface, box: Box) => Command} */
  createUpload({ image, level, layer, isStencil }, box) {
    const { reader } = this.context,
      { tracked } = image;
    const readTexels = () =>
      isStencil ? reader.readStencil(image, level, layer) : reader.readTexels(image, level, layer, box);
    const key = JSON.stringify([level, layer, box]);
    const blob =
      tracked && !tracked.isRenderTarget
        ? getOrCreate(tracked.texelCache, key, () => /** @type {DataBlob} */ (readTexels()))
        : readTexels();
    const isDepth = !isStencil && image.base.format.kind === 'depth';
    const { layout, type, internal } = isStencil
      ? getTexelFormat(GL.R8)
      : isDepth
        ? getTexelFormat(GL.R32F)
        : image.base.format;
    const region = [box.x, box.y, box.width, box.height];
    if (blob && image.definition[0] === 'createTexture' && !isStencil && !isDepth) {
      return ['uploadTexels', image.id, level, layer, ...region, layout, type, blob];
    }
    // OpenGL ES cannot upload to a renderbuffer or to one aspect, so a replay draws these from a texture.
    const aspect = isStencil ? GL.STENCIL : isDepth ? GL.DEPTH : GL.COLOR;
    if (!blob) {
      if (image.renderbuffer || this.context.gl.getContextAttributes()?.preserveDrawingBuffer) {
        const name = isStencil ? 'stencil' : isDepth ? 'depth' : 'color';
        this.frame.warnings.add(
          `a frame uses a ${name} buffer that it does not clear and that WebGL cannot read, so the replay clears it`,
        );
      }
      return ['clearImage', image.id, aspect];
    }
    const base = { format: getTexelFormat(internal), width: box.width, height: box.height, depth: 1 };
    const source = this.defineImage({ target: GL.TEXTURE_2D, base, sampleCount: 0 }, 1);
    this.frame.setup.push(['uploadTexels', source.id, 0, 0, ...region, layout, type, blob]);
    return ['fillImage', image.id, level, layer, aspect, source.id];
  }

  /** Makes the replay have the present content of `surface`.
   * @param {Surface} surface */
  requireContent(surface) {
    const { width, height, format } = getSurfaceSize(surface);
    if (format.kind === 'compressed') return;
    if (!surface.isKnown) {
      surface.initializer = this.createUpload(surface, { x: 0, y: 0, width, height });
    } else if (surface.staleBox) {
      this.frame.commands.push(this.createUpload(surface, surface.staleBox));
      surface.isModified = true;
    }
    surface.isKnown = true;
    surface.staleBox = undefined;
  }

  /** Notes that a command has written `surface`. Unless it wrote all of it, requireContent came before.
   * @param {Surface} surface */
  markWritten(surface) {
    surface.isKnown = surface.isModified = true;
    surface.staleBox = undefined;
  }

  /** @type {(texture: TrackedTexture, level: number, box: Box, firstLayer: number, layerCount: number) => void} */
  invalidateTexels(texture, level, box, firstLayer, layerCount) {
    const image = this.images.get(texture);
    if (image?.base.format.kind === 'depth') return this.forgetImage(texture);
    for (const surface of image?.surfaces.values() ?? []) {
      if (surface.level !== level || surface.layer < firstLayer || surface.layer >= firstLayer + layerCount)
        continue;
      const size = getSurfaceSize(surface),
        boxes = [box, surface.staleBox ?? box];
      const x = Math.max(0, Math.min(...boxes.map(item => item.x | 0))),
        y = Math.max(0, Math.min(...boxes.map(item => item.y | 0)));
      const width = Math.min(size.width, Math.max(...boxes.map(item => (item.x | 0) + (item.width | 0)))) - x;
      const height =
        Math.min(size.height, Math.max(...boxes.map(item => (item.y | 0) + (item.height | 0)))) - y;
      if (width > 0 && height > 0) surface.staleBox = { x, y, width, height };
    }
  }

  /** @type {(image: FrameImage, level: number) => Surface[]} */
  listSurfaces(image, level) {
    return Array.from({ length: countLayers(image, level) }, (_, layer) =>
      this.getSurface(image, level, layer),
    );
  }

  /** Records the generation of the levels after `first` and before `end`, if the frame has used `texture`.
   * @type {(texture: TrackedTexture, first: number, end: number) => void} */
  generateMipmap(texture, first, end) {
    const image = this.images.get(texture);
    if (!image) return;
    if (!this.hasLevel(image, first)) return this.forgetImage(texture);
    image.definition[LEVEL_COUNT_ARGUMENT] = Math.max(Number(image.definition[LEVEL_COUNT_ARGUMENT]), end);
    for (const surface of this.listSurfaces(image, first)) this.requireContent(surface);
    this.frame.emitChange(`levels ${image.id}`, ['setTextureLevels', image.id, first, end - 1]);
    this.frame.commands.push(['generateMipmap', image.id]);
    for (let level = first + 1; level < end; level++)
      this.listSurfaces(image, level).forEach(this.markWritten);
  }

  /**
   * Returns the identifiers of the texture and the sampler for `target` of the active unit. The texture is 0 if it is
   * incomplete by WebGL's rules, which are stricter than those of OpenGL ES 3.
   * @type {(target: number) => [number, number]}
   */
  useBoundTexture(target) {
    const { context, frame } = this,
      { gl, isWebGL2, extensions } = context;
    const texture = context.getBoundTexture(target),
      image = texture && this.getTexture(texture);
    if (!texture || !image) return [0, 0];
    if (
      extensions.has('webgl_stencil_texturing') &&
      getTextureParameter(context, texture, DEPTH_STENCIL_TEXTURE_MODE) !== GL.DEPTH_COMPONENT
    ) {
      throw new CaptureError('sampling stencil values with WEBGL_stencil_texturing is not supported');
    }
    const sampler = isWebGL2 && gl.getParameter(GL.SAMPLER_BINDING),
      { format, width, height } = image.base;
    /** @type {number[]} */
    const names = [GL.TEXTURE_MIN_FILTER, GL.TEXTURE_MAG_FILTER, GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T];
    if (isWebGL2)
      names.push(
        GL.TEXTURE_WRAP_R,
        GL.TEXTURE_COMPARE_MODE,
        GL.TEXTURE_COMPARE_FUNC,
        GL.TEXTURE_MIN_LOD,
        GL.TEXTURE_MAX_LOD,
      );
    if (extensions.has('ext_texture_filter_anisotropic')) names.push(TEXTURE_MAX_ANISOTROPY);
    const values = names.map(name =>
      sampler ? gl.getSamplerParameter(sampler, name) : getTextureParameter(context, texture, name),
    );
    // WebGL 1 may filter depth textures, which OpenGL ES 3 treats as incomplete.
    if (!isWebGL2 && format.kind === 'depth') values.fill(GL.NEAREST, 0, 2);
    const [minFilter, magFilter, wrapS, wrapT] = values,
      usesMipmaps = !isOneOf(minFilter, GL.NEAREST, GL.LINEAR);
    const isFiltered = magFilter !== GL.NEAREST || !isOneOf(minFilter, GL.NEAREST, GL.NEAREST_MIPMAP_NEAREST);
    const canFilter =
      format.type === GL.FLOAT && format.kind === 'float' && format.internal !== GL.RGB9_E5
        ? extensions.has('oes_texture_float_linear')
        : format.type !== GL.HALF_FLOAT || isWebGL2 || extensions.has('oes_texture_half_float_linear');
    const needsPowerOfTwo =
      !isWebGL2 && (usesMipmaps || wrapS !== GL.CLAMP_TO_EDGE || wrapT !== GL.CLAMP_TO_EDGE);
    if ((isFiltered && !canFilter) || (needsPowerOfTwo && (width & (width - 1) || height & (height - 1))))
      return [0, 0];

    const [first, maximum] = getLevelRange(context, texture);
    const last = usesMipmaps ? Math.min(maximum, countMipLevels(image.base, target) - 1) : first;
    for (let level = first; level <= Math.max(first, last); level++) {
      if (this.hasLevel(image, level) && first <= last) continue;
      if (level === first && level > 0 && texture.levels[level]) {
        throw new CaptureError('a texture whose base level does not match its level 0 is not supported');
      }
      return [0, 0];
    }
    for (let level = first; level <= last; level++) {
      for (const surface of this.listSurfaces(image, level)) this.requireContent(surface);
    }
    frame.emitChange(`levels ${image.id}`, ['setTextureLevels', image.id, first, last]);
    return [
      image.id,
      frame.internObject(
        'createSampler',
        names.flatMap((name, i) => [name, values[i]]),
      ),
    ];
  }

  /** Returns a buffer of the canvas, at its present size.
   * @type {(internal: number, sampleCount: number) => FrameImage} */
  getCanvasImage(internal, sampleCount) {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.context.original;
    const base = { format: getTexelFormat(internal), width, height, depth: 1 };
    return getOrCreate(this.images, [internal, sampleCount, width, height].join(), () =>
      this.defineImage({ target: GL.TEXTURE_2D, base, sampleCount }, 1),
    );
  }

  /** @type {(isMultisampled?: boolean) => Attachments} */
  getCanvasAttachments(isMultisampled = true) {
    const { alpha, antialias, depth, stencil } = this.context.gl.getContextAttributes() ?? {};
    const sampleCount = antialias && isMultisampled ? this.frame.canvasSampleCount : 0;
    const depthImage =
      isMultisampled && (depth || stencil)
        ? this.getCanvasImage(GL.DEPTH24_STENCIL8, sampleCount)
        : undefined;
    return {
      colors: [this.getSurface(this.getCanvasImage(alpha ? GL.RGBA8 : GL.RGB8, sampleCount), 0, 0)],
      depth: depth && depthImage ? this.getSurface(depthImage, 0, 0) : undefined,
      stencil: stencil && depthImage ? this.getSurface(depthImage, 0, 0, true) : undefined,
      drawMask: 1,
      readIndex: 0,
    };
  }

  /** @type {(target: number, point: number, isStencil?: boolean) => Surface | undefined} */
  queryAttachment(target, point, isStencil) {
    const { gl, textures, renderbuffers } = this.context;
    /** @type {(name: number) => any} */
    const getParameter = name => gl.getFramebufferAttachmentParameter(target, point, name);
    if (!getParameter(GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)) return undefined;
    const object = getParameter(GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME),
      storage = renderbuffers.get(object);
    if (storage) {
      const source = {
        renderbuffer: object,
        target: GL.TEXTURE_2D,
        base: storage,
        sampleCount: storage.sampleCount,
      };
      return this.getSurface(
        getOrCreate(this.images, storage, () => this.defineImage(source, 1)),
        0,
        0,
        isStencil,
      );
    }
    const texture = textures.get(object),
      image = texture && this.getTexture(texture);
    if (!image) throw new CaptureError(LATE_START_MESSAGE);
    const level = getParameter(GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    const layer =
      image.target === GL.TEXTURE_2D
        ? 0
        : image.target === GL.TEXTURE_CUBE_MAP
          ? getFaceIndex(getParameter(GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE))
          : getParameter(GL.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
    if (level && !this.hasLevel(image, level)) {
      throw new CaptureError(
        'drawing to a mip level that does not match level 0 of its texture is not supported',
      );
    }
    return this.getSurface(image, level, layer, isStencil);
  }

  /** Returns the attachments of the read or the draw framebuffer, or undefined if it is incomplete.
   * @type {(isRead: boolean) => Attachments | undefined} */
  getAttachments(isRead) {
    const { context } = this,
      { gl, isWebGL2 } = context;
    const target = !isWebGL2 ? GL.FRAMEBUFFER : isRead ? GL.READ_FRAMEBUFFER : GL.DRAW_FRAMEBUFFER;
    const count = context.getDrawBufferCount(),
      indices = [...Array(count).keys()];
    /** @type {(index: number) => boolean} */
    const isDrawn = index => count === 1 || gl.getParameter(GL.DRAW_BUFFER0 + index) !== GL.NONE;
    if (!gl.getParameter(isWebGL2 && isRead ? GL.READ_FRAMEBUFFER_BINDING : GL.FRAMEBUFFER_BINDING)) {
      return { ...this.getCanvasAttachments(), drawMask: Number(isRead || isDrawn(0)) };
    }
    return getOrCreate(this.attachmentCache, target, () => {
      if (gl.checkFramebufferStatus(target) !== GL.FRAMEBUFFER_COMPLETE) return undefined;
      /** @type {(point: number, isStencil: boolean) => Surface | undefined} */
      const queryAspect = (point, isStencil) =>
        this.queryAttachment(target, point, isStencil) ??
        (isWebGL2 ? undefined : this.queryAttachment(target, GL.DEPTH_STENCIL_ATTACHMENT, isStencil));
      const colors = indices.map(index => this.queryAttachment(target, GL.COLOR_ATTACHMENT0 + index));
      return {
        colors,
        depth: queryAspect(GL.DEPTH_ATTACHMENT, false),
        stencil: queryAspect(GL.STENCIL_ATTACHMENT, true),
        drawMask: indices.reduce(
          (mask, index) =>
            mask | (Number(!!colors[index] && !(isWebGL2 && isRead) && isDrawn(index)) << index),
          0,
        ),
        readIndex: isWebGL2 && isRead ? gl.getParameter(GL.READ_BUFFER) - GL.COLOR_ATTACHMENT0 : 0,
      };
    });
  }

  /** Binds a framebuffer with `attachments` in the replay, and returns its identifier.
   * @type {(target: number, attachments: Attachments) => number} */
  bindFramebuffer(target, { colors, depth, stencil, drawMask, readIndex }) {
    /** @type {(surface: Surface | undefined, point: number) => number[]} */
    const describe = (surface, point) =>
      surface ? [point, surface.image.id, surface.level, surface.layer] : [];
    const id = this.frame.internObject('createFramebuffer', [
      drawMask,
      colors[readIndex] ? GL.COLOR_ATTACHMENT0 + readIndex : GL.NONE,
      ...colors.flatMap((surface, index) => describe(surface, GL.COLOR_ATTACHMENT0 + index)),
      ...describe(depth, GL.DEPTH_ATTACHMENT),
      ...describe(stencil, GL.STENCIL_ATTACHMENT),
    ]);
    this.frame.emitChange(`framebuffer ${target}`, ['bindFramebuffer', target, id]);
    return id;
  }
}
