// Texture formats, and the conversion of texels to the form in which a replay uploads them.

const GL = WebGL2RenderingContext;

/**
 * @typedef {object} TexelFormat
 * @property {number} internal The sized format of OpenGL ES 3.
 * @property {'unorm' | 'srgb' | 'float' | 'int' | 'uint' | 'depth' | 'stencil' | 'compressed'} kind
 *     How the recorder reads it. Normalized formats that do not fit unsigned bytes count as 'float'.
 * @property {number} layout The `format` argument of an upload.
 * @property {number} type The `type` argument of an upload.
 * @property {number[]} channels For each stored channel, the component of a sampled texel that has it.
 * @property {number[]} [swizzle] The texture swizzle that emulates a luminance or alpha format.
 * @property {boolean} [hasStencil]
 */

const HALF_FLOAT_OES = 0x8d61,
  SRGB_ALPHA_EXT = 0x8c42,
  ETC1_RGB8 = 0x8d64,
  ETC2_RGB8 = 0x9274;
const GREEN = 0x1904,
  BLUE = 0x1905;
const IDENTITY_SWIZZLE = [GL.RED, GREEN, BLUE, GL.ALPHA];
const LUMINANCE_SWIZZLE = [GL.RED, GL.RED, GL.RED, GL.ONE];

/** @returns {Map<number, TexelFormat>} */
function createFormatTable() {
  /** @type {Map<number, TexelFormat>} */
  const table = new Map();
  /** @type {(internal: number, kind: TexelFormat['kind'], channelCount: number, type: number) => void} */
  const addFormat = (internal, kind, channelCount, type) => {
    const layouts =
      kind === 'int' || kind === 'uint'
        ? [GL.RED_INTEGER, GL.RG_INTEGER, GL.RGB_INTEGER, GL.RGBA_INTEGER]
        : [GL.RED, GL.RG, GL.RGB, GL.RGBA];
    const channels = [0, 1, 2, 3].slice(0, channelCount);
    table.set(internal, { internal, kind, layout: layouts[channelCount - 1], type, channels });
  };
  /** @type {[string, TexelFormat['kind'], number][]} */
  const suffixes = [
    ['8', 'unorm', GL.UNSIGNED_BYTE],
    ['8_SNORM', 'float', GL.BYTE],
    ['16F', 'float', GL.HALF_FLOAT],
    ['32F', 'float', GL.FLOAT],
    ['8I', 'int', GL.BYTE],
    ['16I', 'int', GL.SHORT],
    ['32I', 'int', GL.INT],
    ['8UI', 'uint', GL.UNSIGNED_BYTE],
    ['16UI', 'uint', GL.UNSIGNED_SHORT],
    ['32UI', 'uint', GL.UNSIGNED_INT],
  ];
  for (let count = 1; count <= 4; count++) {
    for (const [suffix, kind, type] of suffixes) {
      addFormat(Reflect.get(GL, 'RGBA'.slice(0, count) + suffix), kind, count, type);
    }
    // EXT_texture_norm16
    addFormat([0x822a, 0x822c, 0x8054, 0x805b][count - 1], 'float', count, GL.UNSIGNED_SHORT);
    addFormat(0x8f97 + count, 'float', count, GL.SHORT);
  }
  addFormat(GL.RGB565, 'unorm', 3, GL.UNSIGNED_BYTE);
  addFormat(GL.RGBA4, 'unorm', 4, GL.UNSIGNED_BYTE);
  addFormat(GL.RGB5_A1, 'unorm', 4, GL.UNSIGNED_BYTE);
  addFormat(GL.SRGB8, 'srgb', 3, GL.UNSIGNED_BYTE);
  addFormat(GL.SRGB8_ALPHA8, 'srgb', 4, GL.UNSIGNED_BYTE);
  addFormat(GL.R11F_G11F_B10F, 'float', 3, GL.HALF_FLOAT);
  addFormat(GL.RGB9_E5, 'float', 3, GL.FLOAT);
  addFormat(GL.RGB10_A2, 'float', 4, GL.UNSIGNED_INT_2_10_10_10_REV);
  addFormat(GL.RGB10_A2UI, 'uint', 4, GL.UNSIGNED_INT_2_10_10_10_REV);
  addFormat(GL.STENCIL_INDEX8, 'stencil', 1, GL.UNSIGNED_BYTE);
  for (const internal of [
    GL.DEPTH_COMPONENT16,
    GL.DEPTH_COMPONENT24,
    GL.DEPTH_COMPONENT32F,
    GL.DEPTH24_STENCIL8,
    GL.DEPTH32F_STENCIL8,
  ]) {
    addFormat(internal, 'depth', 1, GL.FLOAT);
  }
  for (const format of table.values()) {
    format.hasStencil = isOneOf(
      format.internal,
      GL.STENCIL_INDEX8,
      GL.DEPTH24_STENCIL8,
      GL.DEPTH32F_STENCIL8,
    );
  }
  return table;
}

/** @type {(value: unknown, ...candidates: unknown[]) => boolean} */
const isOneOf = (value, ...candidates) => candidates.includes(value);

const SIZED_FORMATS = createFormatTable();

/**
 * Returns the format that the browser allocates for these arguments of texImage2D or a similar call.
 * A format that is not known is compressed, since the browser has accepted it.
 * @param {number} internal
 * @param {number} [type]
 * @returns {TexelFormat}
 */
function getTexelFormat(internal, type = GL.UNSIGNED_BYTE) {
  const suffix = type === GL.FLOAT ? '32F' : isOneOf(type, GL.HALF_FLOAT, HALF_FLOAT_OES) ? '16F' : '8';
  /** @type {(name: string) => TexelFormat} */
  const getSized = name => getTexelFormat(Reflect.get(GL, name + suffix));
  switch (internal) {
    case GL.RGB:
      return type === GL.UNSIGNED_SHORT_5_6_5 ? getTexelFormat(GL.RGB565) : getSized('RGB');
    case GL.RGBA:
      return type === GL.UNSIGNED_SHORT_4_4_4_4
        ? getTexelFormat(GL.RGBA4)
        : type === GL.UNSIGNED_SHORT_5_5_5_1
          ? getTexelFormat(GL.RGB5_A1)
          : getSized('RGBA');
    case GL.SRGB:
      return getTexelFormat(GL.SRGB8);
    case SRGB_ALPHA_EXT:
      return getTexelFormat(GL.SRGB8_ALPHA8);
    case GL.LUMINANCE:
      return { ...getSized('R'), swizzle: LUMINANCE_SWIZZLE };
    case GL.ALPHA:
      return { ...getSized('R'), channels: [3], swizzle: [GL.ZERO, GL.ZERO, GL.ZERO, GL.RED] };
    case GL.LUMINANCE_ALPHA:
      return { ...getSized('RG'), channels: [0, 3], swizzle: [GL.RED, GL.RED, GL.RED, GREEN] };
    case GL.DEPTH_STENCIL:
      return { ...getTexelFormat(GL.DEPTH24_STENCIL8), swizzle: LUMINANCE_SWIZZLE };
    case GL.DEPTH_COMPONENT: {
      const sized = type === GL.UNSIGNED_SHORT ? GL.DEPTH_COMPONENT16 : GL.DEPTH_COMPONENT24;
      return { ...getTexelFormat(sized), swizzle: LUMINANCE_SWIZZLE };
    }
    // ETC2 is a superset of ETC1, which does not allow the partial uploads that a replay uses.
    case ETC1_RGB8:
      return getTexelFormat(ETC2_RGB8);
    default:
      return (
        SIZED_FORMATS.get(internal) ?? { internal, kind: 'compressed', layout: 0, type: 0, channels: [] }
      );
  }
}

/** @type {(format: TexelFormat) => boolean} */
const hasByteChannels = format => isOneOf(format.kind, 'unorm', 'srgb', 'stencil');

/**
 * Returns an array of `length` components of `type`, and the value that stands for 1 if they are normalized.
 * @param {number} type
 * @param {number} length
 * @returns {[ArrayBufferView & Record<number, number>, number]}
 */
function createComponentArray(type, length) {
  switch (type) {
    case GL.BYTE:
      return [new Int8Array(length), 127];
    case GL.UNSIGNED_BYTE:
      return [new Uint8Array(length), 255];
    case GL.SHORT:
      return [new Int16Array(length), 32767];
    case GL.UNSIGNED_SHORT:
      return [new Uint16Array(length), 65535];
    case GL.HALF_FLOAT:
      return [new Float16Array(length), 0];
    case GL.FLOAT:
      return [new Float32Array(length), 0];
    default:
      return [new Uint32Array(length), 0];
  }
}

/**
 * Returns the blob that uploads texels in `format`.
 * @param {TexelFormat} format
 * @param {Uint8Array[]} planes For a format with byte channels, one RGBA image. For any other, one image for
 *     each stored channel, with a 32-bit value in each pixel.
 * @returns {DataBlob}
 */
function packTexels(format, planes) {
  const texelCount = planes[0].length / 4,
    channelCount = format.channels.length;
  const isPacked = format.type === GL.UNSIGNED_INT_2_10_10_10_REV;
  const [output, unit] = createComponentArray(format.type, texelCount * (isPacked ? 1 : channelCount));
  const isFloat = isOneOf(format.kind, 'float', 'depth');
  format.channels.forEach((source, channel) => {
    if (hasByteChannels(format)) {
      const [bytes] = planes;
      for (let i = 0; i < texelCount; i++) output[i * channelCount + channel] = bytes[4 * i + source];
      return;
    }
    const values = isFloat
      ? new Float32Array(planes[channel].buffer)
      : new Uint32Array(planes[channel].buffer);
    const scale = !isFloat ? 0 : !isPacked ? unit : channel < 3 ? 1023 : 3;
    for (let i = 0; i < texelCount; i++) {
      const value = scale ? Math.round(values[i] * scale) : values[i];
      if (isPacked) output[i] |= value << (10 * channel);
      else output[i * channelCount + channel] = value;
    }
  });
  return internBlob(new Uint8Array(output.buffer), output.byteLength / texelCount);
}
