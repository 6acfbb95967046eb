// The fixed-function state of a context, as the calls that would set it.

/** @typedef {[string, ...(number | boolean | DataBlob)[]]} Command */

/**
 * @typedef {object} StateItem
 * @property {string} trigger Matches the start of the names of the functions that change the item.
 * @property {(context: TrackedContext) => Command | null} query Returns null if the item does not apply.
 */

const MAX_DRAW_BUFFER_COUNT = 8;
const DEPTH_CLAMP = 0x864f,
  CLIP_DISTANCE0 = 0x3000,
  CLIP_ORIGIN = 0x935c,
  CLIP_DEPTH_MODE = 0x935d;
const POLYGON_OFFSET_CLAMP = 0x8e1b;

/** @type {(context: TrackedContext, ...names: number[]) => (number | boolean)[]} */
const getParameters = ({ gl }, ...names) =>
  names.flatMap(name => {
    const value = gl.getParameter(name);
    return typeof value === 'object' ? [...value] : value;
  });

/** @returns {StateItem[]} */
function createStateItems() {
  /** @type {StateItem[]} */
  const items = [];
  /** @type {(capability: number, applies?: (context: TrackedContext) => boolean) => void} */
  const addCapability = (capability, applies = () => true) =>
    items.push({
      trigger: 'enable',
      query: context =>
        applies(context) ? [context.gl.isEnabled(capability) ? 'enable' : 'disable', capability] : null,
    });
  /** @type {(name: string, prefix: number[], names: number[], applies?: (context: TrackedContext) => boolean) => void} */
  const addSetter = (name, prefix, names, applies = () => true) =>
    items.push({
      trigger: name.replace(/Separate$|Clamp$/, ''),
      query: context => (applies(context) ? [name, ...prefix, ...getParameters(context, ...names)] : null),
    });
  /** @type {(name: string) => (context: TrackedContext) => boolean} */
  const hasExtension = name => context => context.extensions.has(name);

  for (const capability of [
    GL.CULL_FACE,
    GL.DEPTH_TEST,
    GL.DITHER,
    GL.POLYGON_OFFSET_FILL,
    GL.SAMPLE_ALPHA_TO_COVERAGE,
    GL.SAMPLE_COVERAGE,
    GL.SCISSOR_TEST,
    GL.STENCIL_TEST,
  ]) {
    addCapability(capability);
  }
  addCapability(GL.RASTERIZER_DISCARD, context => context.isWebGL2);
  addCapability(DEPTH_CLAMP, hasExtension('ext_depth_clamp'));
  for (let i = 0; i < 8; i++) addCapability(CLIP_DISTANCE0 + i, hasExtension('webgl_clip_cull_distance'));
  addSetter('clipControl', [], [CLIP_ORIGIN, CLIP_DEPTH_MODE], hasExtension('ext_clip_control'));
  addSetter('viewport', [], [GL.VIEWPORT]);
  addSetter('scissor', [], [GL.SCISSOR_BOX]);
  addSetter('blendColor', [], [GL.BLEND_COLOR]);
  addSetter('clearColor', [], [GL.COLOR_CLEAR_VALUE]);
  addSetter('clearDepth', [], [GL.DEPTH_CLEAR_VALUE]);
  addSetter('clearStencil', [], [GL.STENCIL_CLEAR_VALUE]);
  addSetter('cullFace', [], [GL.CULL_FACE_MODE]);
  addSetter('frontFace', [], [GL.FRONT_FACE]);
  addSetter('depthFunc', [], [GL.DEPTH_FUNC]);
  addSetter('depthMask', [], [GL.DEPTH_WRITEMASK]);
  addSetter('depthRange', [], [GL.DEPTH_RANGE]);
  addSetter('lineWidth', [], [GL.LINE_WIDTH]);
  addSetter('sampleCoverage', [], [GL.SAMPLE_COVERAGE_VALUE, GL.SAMPLE_COVERAGE_INVERT]);
  const offsetNames = [GL.POLYGON_OFFSET_FACTOR, GL.POLYGON_OFFSET_UNITS];
  const hasOffsetClamp = hasExtension('ext_polygon_offset_clamp');
  addSetter('polygonOffset', [], offsetNames, context => !hasOffsetClamp(context));
  addSetter('polygonOffsetClamp', [], [...offsetNames, POLYGON_OFFSET_CLAMP], hasOffsetClamp);
  for (const [face, prefix] of /** @type {const} */ ([
    [GL.FRONT, 'STENCIL_'],
    [GL.BACK, 'STENCIL_BACK_'],
  ])) {
    /** @type {(...suffixes: string[]) => number[]} */
    const getNames = (...suffixes) => suffixes.map(suffix => Reflect.get(GL, prefix + suffix));
    addSetter('stencilFuncSeparate', [face], getNames('FUNC', 'REF', 'VALUE_MASK'));
    addSetter('stencilOpSeparate', [face], getNames('FAIL', 'PASS_DEPTH_FAIL', 'PASS_DEPTH_PASS'));
    addSetter('stencilMaskSeparate', [face], getNames('WRITEMASK'));
  }

  // Once a page has used OES_draw_buffers_indexed, each draw buffer has its own blend state.
  addCapability(GL.BLEND, context => !context.usesIndexedBlend);
  /** @type {[string, number[]][]} */
  const blendSetters = [
    ['blendEquationSeparate', [GL.BLEND_EQUATION_RGB, GL.BLEND_EQUATION_ALPHA]],
    ['blendFuncSeparate', [GL.BLEND_SRC_RGB, GL.BLEND_DST_RGB, GL.BLEND_SRC_ALPHA, GL.BLEND_DST_ALPHA]],
    ['colorMask', [GL.COLOR_WRITEMASK]],
  ];
  for (const [name, names] of blendSetters) addSetter(name, [], names, context => !context.usesIndexedBlend);
  for (let index = 0; index < MAX_DRAW_BUFFER_COUNT; index++) {
    /** @type {(context: TrackedContext) => boolean} */
    const applies = context => context.usesIndexedBlend && index < context.getDrawBufferCount();
    items.push({
      trigger: 'enable',
      query: context =>
        applies(context)
          ? [(context.blendMask >> index) & 1 ? 'enablei' : 'disablei', GL.BLEND, index]
          : null,
    });
    for (const [name, names] of blendSetters) {
      items.push({
        trigger: name.replace('Separate', ''),
        query: context =>
          applies(context)
            ? [
                `${name}i`,
                index,
                ...names.flatMap(parameter => context.gl.getIndexedParameter(parameter, index)),
              ]
            : null,
      });
    }
  }
  return items;
}

const STATE_ITEMS = createStateItems();

/**
 * Returns the items that the function `name` may change.
 * @param {string} name
 * @returns {StateItem[]}
 */
function findStateItems(name) {
  const normalized = name.replace(/^disable/, 'enable');
  return STATE_ITEMS.filter(({ trigger }) => new RegExp(`^${trigger}(Separate|Clamp)?i?$`).test(normalized));
}
