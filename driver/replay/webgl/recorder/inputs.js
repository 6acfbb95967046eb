// The inputs of a draw call: its program, uniforms, textures, uniform buffers and vertices.

/**
 * @typedef {{name: string, type: number, locations: WebGLUniformLocation[]}} UniformLayout
 * @typedef {object} ProgramLayout
 * @property {object} description The program's element of the capture's index.
 * @property {UniformLayout[]} uniforms Those that are neither samplers nor in a block.
 * @property {UniformLayout[]} samplers
 * @property {number} blockCount
 * @property {number[]} attributeLocations One for each column of each attribute.
 *
 * @typedef {{words: number[][], staleElements: Set<number>}} UniformValue
 * @typedef {{id: number, layout: ProgramLayout, values: Map<string, UniformValue>}} FrameProgram
 * @typedef {{id: number, initializer: Command, isModified: boolean, staleStart: number, staleEnd: number}} FrameBuffer
 */

/** The largest alignment that a driver may require of a uniform buffer's offset. Many allow less. */
const MAX_UNIFORM_ALIGNMENT = 256;

/** @type {Map<number, number>} The texture target of each sampler type. */
const SAMPLER_TARGETS = new Map(
  Object.keys(GL).flatMap(name => {
    const [, dimension] = /^(?:INT_|UNSIGNED_INT_)?SAMPLER_(2D_ARRAY|2D|3D|CUBE)(_SHADOW)?$/.exec(name) ?? [];
    return dimension
      ? [[Reflect.get(GL, name), Reflect.get(GL, `TEXTURE_${dimension.replace('CUBE', 'CUBE_MAP')}`)]]
      : [];
  }),
);
/** @type {Map<number, number>} The number of columns of each matrix type. */
const MATRIX_COLUMN_COUNTS = new Map(
  Object.keys(GL)
    .filter(name => name.startsWith('FLOAT_MAT'))
    .map(name => [Reflect.get(GL, name), Number(name['FLOAT_MAT'.length])]),
);

/** Returns the 32-bit patterns of a value from getUniform or getVertexAttrib. JSON has no infinity or NaN.
 * @type {(value: any, isFloat: boolean) => number[]} */
function getWords(value, isFloat) {
  const components = typeof value === 'object' ? [...value] : [value];
  return [...(isFloat ? new Int32Array(Float32Array.from(components).buffer) : Int32Array.from(components))];
}

/** Returns the buffer, offset and size at `index` of the uniform or the transform feedback bindings.
 * @type {(gl: WebGL2RenderingContext, prefix: string, index: number) => [WebGLBuffer, number, number]} */
function getIndexedBinding(gl, prefix, index) {
  const [buffer, offset, size] = ['BINDING', 'START', 'SIZE'].map(suffix =>
    gl.getIndexedParameter(Reflect.get(GL, `${prefix}_BUFFER_${suffix}`), index),
  );
  return [buffer, offset, size];
}

/** @type {(context: TrackedContext) => [WebGLBuffer, number, number][]} */
const getFeedbackBindings = ({ gl }) =>
  [0, 1, 2, 3].map(index => getIndexedBinding(gl, 'TRANSFORM_FEEDBACK', index));

/** @type {(context: TrackedContext, program: WebGLProgram, linked: LinkedProgram) => ProgramLayout} */
function reflectProgram({ gl, isWebGL2 }, program, { vertex, fragment, extensions }) {
  /** @type {<Item>(countName: number, getItem: (index: number) => Item | null) => Item[]} */
  const listItems = (countName, getItem) =>
    Array.from({ length: gl.getProgramParameter(program, countName) }, (_, index) => getItem(index)).filter(
      item => item !== null,
    );
  const attributes = listItems(GL.ACTIVE_ATTRIBUTES, index => gl.getActiveAttrib(program, index))
    .map(({ name, type }) => ({ name, type, location: gl.getAttribLocation(program, name) }))
    .filter(({ location }) => location >= 0);
  const variables = listItems(GL.ACTIVE_UNIFORMS, index => gl.getActiveUniform(program, index))
    .filter(({ name }) => gl.getUniformLocation(program, name))
    .map(({ name, type, size }) => {
      const baseName = name.replace(/\[0\]$/, '');
      const names = Array.from({ length: size }, (_, element) =>
        name === baseName && size === 1 ? name : `${baseName}[${element}]`,
      );
      const locations = names
        .map(element => gl.getUniformLocation(program, element))
        .filter(location => location !== null);
      return { name: baseName, type, names, locations };
    });
  const uniforms = variables.filter(({ type }) => !SAMPLER_TARGETS.has(type));
  const samplers = variables.filter(({ type }) => SAMPLER_TARGETS.has(type));
  const blocks = isWebGL2
    ? listItems(GL.ACTIVE_UNIFORM_BLOCKS, index => gl.getActiveUniformBlockName(program, index))
    : [];
  const feedback = isWebGL2
    ? listItems(GL.TRANSFORM_FEEDBACK_VARYINGS, index => gl.getTransformFeedbackVarying(program, index))
    : [];
  return {
    description: {
      vertex,
      fragment,
      extensions,
      blocks,
      attributes: attributes.map(({ name, location }) => [name, location]),
      uniforms: uniforms.map(({ name, type }) => [name, type]),
      samplers: samplers.flatMap(({ names, locations }) => names.slice(0, locations.length)),
      feedbackVaryings: feedback.map(({ name }) => name),
      feedbackMode: feedback.length ? gl.getProgramParameter(program, GL.TRANSFORM_FEEDBACK_BUFFER_MODE) : 0,
    },
    uniforms,
    samplers,
    blockCount: blocks.length,
    attributeLocations: attributes.flatMap(({ type, location }) =>
      Array.from({ length: MATRIX_COLUMN_COUNTS.get(type) ?? 1 }, (_, column) => location + column),
    ),
  };
}

class FrameInputs {
  /** @param {FrameRecorder} frame */
  constructor(frame) {
    this.frame = frame;
    this.context = frame.context;
    /** @type {Map<LinkedProgram | undefined, FrameProgram>} */
    this.programs = new Map();
    /** @type {Map<TrackedBuffer, FrameBuffer>} */
    this.buffers = new Map();
    /** @type {Map<DataBlob, number>} */
    this.rangeCopies = new Map();
  }

  /** @type {(tracked: TrackedBuffer, start: number, end: number) => void} */
  invalidateBytes(tracked, start, end) {
    const buffer = this.buffers.get(tracked);
    if (!buffer) return;
    buffer.staleStart = Math.max(0, Math.min(buffer.staleStart, Math.floor(start)));
    buffer.staleEnd = Math.min(tracked.bytes.length, Math.max(buffer.staleEnd, Math.ceil(end)));
  }

  /** Makes the replay have the present content of `object`, and returns its identifier, or 0 if it has none.
   * @type {(object: WebGLBuffer | null, isWritten?: boolean) => number} */
  useBuffer(object, isWritten = false) {
    const { frame, context } = this,
      tracked = object && context.buffers.get(object);
    if (!object || !tracked?.bytes.length) return 0;
    const buffer = getOrCreate(this.buffers, tracked, () => {
      const id = frame.objectCount++;
      frame.setup.push(['createBuffer', id, tracked.bytes.length, tracked.usage]);
      /** @type {Command} */
      const initializer = ['uploadBytes', id, 0, internBlob(context.readBuffer(object).slice())];
      return { id, initializer, isModified: false, staleStart: Infinity, staleEnd: 0 };
    });
    const { id, staleStart, staleEnd } = buffer;
    if (staleStart < staleEnd) {
      frame.commands.push([
        'uploadBytes',
        id,
        staleStart,
        internBlob(context.readBuffer(object).slice(staleStart, staleEnd)),
      ]);
    }
    Object.assign(buffer, {
      isModified: buffer.isModified || isWritten || staleStart < staleEnd,
      staleStart: Infinity,
      staleEnd: 0,
    });
    return id;
  }

  /** Returns the identifier of a constant buffer with the present content of a range of `object`, or 0 if it is empty.
   * @type {(object: WebGLBuffer, offset: number, size: number) => number} */
  copyRange(object, offset, size) {
    const { frame } = this,
      blob = internBlob(this.context.readBuffer(object).slice(offset, offset + size));
    return (
      blob.bytes.length &&
      getOrCreate(this.rangeCopies, blob, () => {
        const id = frame.objectCount++;
        frame.setup.push(
          ['createBuffer', id, blob.bytes.length, GL.STATIC_DRAW],
          ['uploadBytes', id, 0, blob],
        );
        return id;
      })
    );
  }

  /** Notes a call of the function `name`, which sets a uniform.
   * @type {(name: string, args: any[]) => void} */
  invalidateUniform(name, args) {
    const location = this.context.locations.get(args[0]);
    const value = location && this.programs.get(location.program)?.values.get(location.name);
    if (!value) return;
    const data = args[name.startsWith('uniformMatrix') ? 2 : 1];
    const count = name.endsWith('v') ? (data.length ?? Infinity) / value.words[0].length : 1;
    for (let i = location.element; i < Math.min(location.element + count, value.words.length); i++)
      value.staleElements.add(i);
  }

  /** Reads the stale elements of `uniform`, and returns the words of all elements up to the last that has changed.
   * @type {(program: WebGLProgram, uniform: UniformLayout, value: UniformValue) => number[]} */
  updateUniform(program, { type, locations }, { words, staleElements }) {
    let end = 0;
    for (const element of staleElements) {
      const value = this.context.gl.getUniform(program, locations[element]);
      const current = getWords(value, type === GL.FLOAT || value instanceof Float32Array);
      if (current.join() !== words[element]?.join()) end = Math.max(end, element + 1);
      words[element] = current;
    }
    staleElements.clear();
    return words.slice(0, end).flat();
  }

  /** Records the current program and its uniforms. Returns undefined if there is no usable program.
   * @returns {FrameProgram | undefined} */
  useProgram() {
    const { frame, context } = this,
      { gl } = context,
      object = gl.getParameter(GL.CURRENT_PROGRAM);
    const linked = object && context.programs.get(object),
      isNew = !this.programs.has(linked);
    if (!object || (isNew && !gl.getProgramParameter(object, GL.LINK_STATUS))) return undefined;
    if (linked?.vertex === undefined || linked.fragment === undefined)
      throw new CaptureError(LATE_START_MESSAGE);
    if (context.usesFirstProvokingVertex && /\bflat\b/.test(linked.fragment)) {
      throw new CaptureError('provokingVertexWEBGL with flat varyings is not supported');
    }
    const program = getOrCreate(this.programs, linked, () => {
      const layout = (linked.layout ??= reflectProgram(context, object, linked));
      const values = new Map(
        [...layout.uniforms, ...layout.samplers].map(({ name, locations }) => [
          name,
          { words: [], staleElements: new Set(locations.keys()) },
        ]),
      );
      return { id: frame.programs.push(layout.description) - 1, layout, values };
    });
    frame.emitChange('program', ['useProgram', program.id]);
    if (isNew) frame.reset.push(['useProgram', program.id]);
    program.layout.uniforms.forEach((uniform, index) => {
      const value = program.values.get(uniform.name),
        words = value?.staleElements.size ? this.updateUniform(object, uniform, value) : [];
      if (words.length)
        (isNew ? frame.reset : frame.commands).push(
          /** @type {Command} */ (['setUniform', index].concat(words)),
        );
    });
    return program;
  }

  /** Records the textures of `program`. In a replay, the sampler at index N of a program uses unit N.
   * @param {FrameProgram} program */
  bindTextures({ layout, values }) {
    const { gl } = this.context,
      object = gl.getParameter(GL.CURRENT_PROGRAM),
      activeTexture = gl.getParameter(GL.ACTIVE_TEXTURE);
    let index = 0;
    try {
      for (const sampler of layout.samplers) {
        const value = /** @type {UniformValue} */ (values.get(sampler.name)),
          target = SAMPLER_TARGETS.get(sampler.type) ?? 0;
        this.updateUniform(object, sampler, value);
        for (const [unit] of value.words) {
          gl.activeTexture(GL.TEXTURE0 + unit);
          this.frame.emitChange(`unit ${index}`, [
            'bindTexture',
            index++,
            target,
            ...this.frame.images.useBoundTexture(target),
          ]);
        }
      }
    } finally {
      gl.activeTexture(activeTexture);
    }
  }

  /** Records the uniform buffers of `program`. In a replay, the block at index N of a program uses binding N.
   * @param {FrameProgram} program */
  bindUniformBuffers({ layout }) {
    const { gl } = this.context,
      object = gl.getParameter(GL.CURRENT_PROGRAM);
    for (let index = 0; index < layout.blockCount; index++) {
      const binding = gl.getActiveUniformBlockParameter(object, index, GL.UNIFORM_BLOCK_BINDING);
      const [buffer, offset, size] = getIndexedBinding(gl, 'UNIFORM', binding);
      const isAligned = offset % MAX_UNIFORM_ALIGNMENT === 0;
      const id = isAligned ? this.useBuffer(buffer) : this.copyRange(buffer, offset, size);
      if (id)
        this.frame.emitChange(`block ${index}`, [
          'bindBufferRange',
          GL.UNIFORM_BUFFER,
          index,
          id,
          isAligned ? offset : 0,
          isAligned ? size : 0,
        ]);
    }
  }

  /** Records the attributes that `program` reads and, if `isIndexed`, the index buffer.
   * @type {(program: FrameProgram, isIndexed: boolean) => void} */
  bindVertices({ layout }, isIndexed) {
    const { frame } = this,
      { gl, isWebGL2, extensions } = this.context;
    const hasDivisors =
      isWebGL2 || extensions.has('angle_instanced_arrays') || extensions.has('webgl_multi_draw');
    const attributes = layout.attributeLocations.flatMap(location => {
      /** @type {(name: number) => any} */
      const getParameter = name => gl.getVertexAttrib(location, name);
      const buffer =
        getParameter(GL.VERTEX_ATTRIB_ARRAY_ENABLED) &&
        this.useBuffer(getParameter(GL.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
      if (!buffer) {
        const value = getParameter(GL.CURRENT_VERTEX_ATTRIB);
        const type =
          value instanceof Float32Array ? GL.FLOAT : value instanceof Int32Array ? GL.INT : GL.UNSIGNED_INT;
        frame.emitChange(`attribute ${location}`, [
          'setAttribute',
          location,
          type,
          ...getWords(value, type === GL.FLOAT),
        ]);
        return [];
      }
      // Drawing from an array leaves the current value of its attribute undefined.
      frame.lastCommands.delete(`attribute ${location}`);
      return [
        location,
        buffer,
        getParameter(GL.VERTEX_ATTRIB_ARRAY_SIZE),
        getParameter(GL.VERTEX_ATTRIB_ARRAY_TYPE),
        getParameter(GL.VERTEX_ATTRIB_ARRAY_NORMALIZED),
        isWebGL2 && getParameter(GL.VERTEX_ATTRIB_ARRAY_INTEGER),
        getParameter(GL.VERTEX_ATTRIB_ARRAY_STRIDE),
        gl.getVertexAttribOffset(location, GL.VERTEX_ATTRIB_ARRAY_POINTER),
        hasDivisors ? getParameter(GL.VERTEX_ATTRIB_ARRAY_DIVISOR) : 0,
      ];
    });
    const indices = isIndexed ? this.useBuffer(gl.getParameter(GL.ELEMENT_ARRAY_BUFFER_BINDING)) : 0;
    frame.emitChange('vertices', [
      'bindVertexArray',
      frame.internObject('createVertexArray', [indices, ...attributes]),
    ]);
  }
}
