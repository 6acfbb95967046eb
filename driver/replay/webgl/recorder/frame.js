// Records one frame. An action is a call that makes the GPU write something. Before each action, the recorder asks
// the browser for the state that the action uses, and emits commands for what has changed. Calls that only set
// state are therefore never recorded, and those that failed leave no trace.

/** @typedef {(() => void) | undefined} Commit Emits an action after the browser has accepted it. */

const LATE_START_MESSAGE =
  'the page created WebGL objects before the recorder started; load the recorder first';
const MAX_COMMAND_COUNT = 1e6;
const MAX_FLOAT = 3.4028234663852886e38;

/** Returns `command` with only integers and finite numbers, as JSON and the replay require.
 * @type {(command: Command) => Command} */
const normalizeCommand = ([name, ...args]) => [
  name,
  ...args.map(value =>
    value instanceof DataBlob ? value : Math.max(-MAX_FLOAT, Math.min(Number(value) || 0, MAX_FLOAT)),
  ),
];

class FrameRecorder {
  /** @param {TrackedContext} context */
  constructor(context) {
    this.context = context;
    /** @type {Command[]} Creates the objects. A replay runs it once. */
    this.setup = [];
    /** @type {Command[]} Restores what the frame modifies. A replay runs it before each run of `commands`. */
    this.reset = [];
    /** @type {Command[]} */
    this.commands = [];
    /** @type {object[]} */
    this.programs = [];
    /** @type {Set<string>} */
    this.warnings = new Set();
    /** Identifier 0 means no object. */
    this.objectCount = 1;
    /** @type {Map<string, number>} */
    this.objectIds = new Map();
    /** @type {Map<string | StateItem, string>} The last command for each piece of state, as text. */
    this.lastCommands = new Map();
    this.staleState = new Set(STATE_ITEMS);
    this.images = new FrameImages(this);
    this.inputs = new FrameInputs(this);
    this.isFeedbackOpen = false;
    /** @type {{width: number, height: number, image?: DataBlob} | undefined} */
    this.canvasImage = undefined;
    this.canvasSampleCount = context.reader.runTemporarily('query the canvas', () => {
      context.gl.bindFramebuffer(GL.FRAMEBUFFER, null);
      return Number(context.gl.getParameter(GL.SAMPLES));
    });
  }

  /** Emits `command` unless it is already the last one for the state `key`.
   * @type {(key: string | StateItem, command: Command) => void} */
  emitChange(key, command) {
    const text = command.join();
    if (this.lastCommands.get(key) === text) return;
    this.lastCommands.set(key, text);
    this.commands.push(normalizeCommand(command));
  }

  /** Returns the identifier of the immutable object that the command `name` creates from `args`.
   * @type {(name: string, args: number[]) => number} */
  internObject(name, args) {
    return getOrCreate(this.objectIds, `${name} ${args}`, () => {
      this.setup.push(normalizeCommand([name, this.objectCount, ...args]));
      return this.objectCount++;
    });
  }

  emitState() {
    if (this.commands.length > MAX_COMMAND_COUNT) {
      throw new CaptureError(`a frame has more than ${MAX_COMMAND_COUNT} commands`);
    }
    for (const item of this.staleState) {
      const command = item.query(this.context);
      if (command) this.emitChange(item, command);
    }
    this.staleState.clear();
  }

  /** Returns a part of the blend state of the draw buffer `index`.
   * @type {(name: number, index: number) => any} */
  getBufferParameter(name, index) {
    const { gl, usesIndexedBlend } = this.context;
    return usesIndexedBlend ? gl.getIndexedParameter(name, index) : gl.getParameter(name);
  }

  /** @type {(index: number) => boolean[]} */
  getColorMask(index) {
    return this.getBufferParameter(GL.COLOR_WRITEMASK, index);
  }

  /** Returns whether the rectangle between two corners, and the scissor box if `isScissored`, contain `surface`.
   * @type {(surface: Surface, isScissored: boolean, corners?: number[]) => boolean} */
  isSurfaceInside(surface, isScissored, [x0, y0, x1, y1] = [0, 0, Infinity, Infinity]) {
    const { gl } = this.context,
      { width, height } = getSurfaceSize(surface);
    const [left, bottom, scissorWidth, scissorHeight] =
      isScissored && gl.isEnabled(GL.SCISSOR_TEST) ? gl.getParameter(GL.SCISSOR_BOX) : [0, 0, width, height];
    return (
      Math.max(left, Math.min(x0, x1)) <= 0 &&
      Math.max(bottom, Math.min(y0, y1)) <= 0 &&
      Math.min(left + scissorWidth, Math.max(x0, x1)) >= width &&
      Math.min(bottom + scissorHeight, Math.max(y0, y1)) >= height
    );
  }

  /**
   * Prepares `commands`, which write surfaces. The second item of each of `writes` says whether all of the surface
   * is overwritten, so that its old content is not needed.
   * @type {(writes: [Surface | undefined, boolean][], commands: Command[]) => Commit}
   */
  prepareWrites(writes, commands) {
    for (const [surface, isOverwritten] of writes) {
      if (surface && !isOverwritten) this.images.requireContent(surface);
    }
    return () => {
      for (const [surface] of writes) if (surface) this.images.markWritten(surface);
      for (const command of commands) this.commands.push(normalizeCommand(command));
    };
  }

  /** Records the state and the draw framebuffer, and returns its attachments if it is complete. */
  useDrawFramebuffer() {
    const attachments = this.images.getAttachments(false);
    this.emitState();
    if (attachments) this.images.bindFramebuffer(GL.DRAW_FRAMEBUFFER, attachments);
    return attachments;
  }

  isRasterizing() {
    return !this.context.isWebGL2 || !this.context.gl.isEnabled(GL.RASTERIZER_DISCARD);
  }

  /** Prepares `command`, which clears the aspects in `mask`, and of the colors those in `colorMask`.
   * @type {(mask: number, colorMask: number, command: Command) => Commit} */
  prepareClear(mask, colorMask, command) {
    const { gl } = this.context,
      attachments = this.useDrawFramebuffer();
    if (!attachments || !this.isRasterizing()) return undefined;
    /** @type {[Surface | undefined, boolean][]} */
    const writes = attachments.colors.flatMap((surface, index) =>
      mask & GL.COLOR_BUFFER_BIT && ((attachments.drawMask & colorMask) >> index) & 1
        ? [[surface, this.getColorMask(index).every(Boolean)]]
        : [],
    );
    if (mask & GL.DEPTH_BUFFER_BIT && gl.getParameter(GL.DEPTH_WRITEMASK))
      writes.push([attachments.depth, true]);
    if (mask & GL.STENCIL_BUFFER_BIT)
      writes.push([attachments.stencil, (gl.getParameter(GL.STENCIL_WRITEMASK) & 255) === 255]);
    return this.prepareWrites(
      writes.map(([surface, isUnmasked]) => [
        surface,
        !!surface && isUnmasked && this.isSurfaceInside(surface, true),
      ]),
      [command],
    );
  }

  /** @type {(type: number, buffer: number, index: number, values: Iterable<number>, offset?: number) => Commit} */
  prepareClearBuffer(type, buffer, index, values, offset = 0) {
    const words = getWords([...[...values].slice(offset), 0, 0, 0, 0].slice(0, 4), type === GL.FLOAT);
    const mask =
      buffer === GL.COLOR
        ? GL.COLOR_BUFFER_BIT
        : buffer === GL.DEPTH
          ? GL.DEPTH_BUFFER_BIT
          : GL.STENCIL_BUFFER_BIT;
    return this.prepareClear(mask, 1 << index, ['clearBuffer', buffer, index, type, ...words]);
  }

  /** Returns whether a draw call writes every sample of each pixel for which its shader gives a color.
   * @param {Attachments} attachments */
  writesAllSamples({ depth, stencil }) {
    const { gl } = this.context;
    return (
      !gl.isEnabled(GL.SAMPLE_ALPHA_TO_COVERAGE) &&
      !gl.isEnabled(GL.SAMPLE_COVERAGE) &&
      !(depth && gl.isEnabled(GL.DEPTH_TEST) && gl.getParameter(GL.DEPTH_FUNC) !== GL.ALWAYS) &&
      !(stencil && gl.isEnabled(GL.STENCIL_TEST))
    );
  }

  /** Returns whether a draw call ignores the old color of the draw buffer `index`.
   * @param {number} index */
  replacesColor(index) {
    /** @type {(name: number) => number} */
    const getParameter = name => this.getBufferParameter(name, index);
    return (
      this.getColorMask(index).every(Boolean) &&
      (!((this.context.blendMask >> index) & 1) ||
        ([GL.BLEND_EQUATION_RGB, GL.BLEND_EQUATION_ALPHA].every(name => getParameter(name) === GL.FUNC_ADD) &&
          [GL.BLEND_SRC_RGB, GL.BLEND_SRC_ALPHA].every(name =>
            isOneOf(getParameter(name), GL.ONE, GL.SRC_ALPHA),
          ) &&
          [GL.BLEND_DST_RGB, GL.BLEND_DST_ALPHA].every(name => getParameter(name) === GL.ZERO)))
    );
  }

  /** Returns whether repeating a draw call would have an effect beyond its target. */
  hasSideEffects() {
    const { gl, isWebGL2 } = this.context,
      targets = [GL.ANY_SAMPLES_PASSED, GL.ANY_SAMPLES_PASSED_CONSERVATIVE];
    return this.isFeedbackOpen || (isWebGL2 && targets.some(target => gl.getQuery(target, GL.CURRENT_QUERY)));
  }

  /**
   * @param {number} mode
   * @param {number} indexType 0 for a draw call without indices.
   * @param {number[][]} draws For each draw: its first vertex or the offset of its indices, its vertex count and its
   *     instance count.
   * @param {() => void} repeat Repeats the page's call.
   * @returns {Commit}
   */
  prepareDraw(mode, indexType, draws, repeat) {
    const { inputs, context } = this,
      { gl } = context;
    const attachments = this.useDrawFramebuffer(),
      program = attachments && inputs.useProgram();
    if (!program) return undefined;
    inputs.bindTextures(program);
    inputs.bindUniformBuffers(program);
    inputs.bindVertices(program, indexType !== 0);
    /** @type {[Surface | undefined, boolean][]} */
    const writes = [];
    if (this.isRasterizing()) {
      // Engines do not clear the target of a full-screen pass, whose old content would make up most of a capture.
      /** @type {boolean | undefined} */
      let isCovered;
      for (const [index, surface] of attachments.colors.entries()) {
        if (!surface || !((attachments.drawMask >> index) & 1) || !this.getColorMask(index).some(Boolean))
          continue;
        const { width, height } = getSurfaceSize(surface);
        const isOverwritten =
          !surface.isKnown &&
          this.replacesColor(index) &&
          (isCovered ??=
            this.writesAllSamples(attachments) &&
            !this.hasSideEffects() &&
            context.reader.isTargetCovered(width, height, repeat));
        writes.push([surface, isOverwritten]);
      }
      if (
        gl.isEnabled(GL.DEPTH_TEST) &&
        (gl.getParameter(GL.DEPTH_WRITEMASK) || gl.getParameter(GL.DEPTH_FUNC) !== GL.ALWAYS)
      ) {
        writes.push([attachments.depth, false]);
      }
      if (gl.isEnabled(GL.STENCIL_TEST)) writes.push([attachments.stencil, false]);
    }
    return this.prepareWrites(
      writes,
      draws.flatMap(([first, count, instanceCount], drawId) =>
        count >= 1 && instanceCount >= 1
          ? [['draw', mode, indexType, first | 0, count | 0, instanceCount | 0, drawId]]
          : [],
      ),
    );
  }

  /** Records a blit that resolves the canvas if it is multisampled, and returns the attachments with one sample. */
  resolveCanvas() {
    const { images } = this,
      source = images.getCanvasAttachments(),
      resolved = images.getCanvasAttachments(false);
    const [surface] = /** @type {Surface[]} */ (source.colors),
      { width, height } = surface.image.base;
    images.requireContent(surface);
    if (!surface.image.sampleCount) return resolved;
    const scissorItem = /** @type {StateItem} */ (
      STATE_ITEMS.find(item => item.query(this.context)?.[1] === GL.SCISSOR_TEST)
    );
    this.emitChange(scissorItem, ['disable', GL.SCISSOR_TEST]);
    this.staleState.add(scissorItem);
    images.bindFramebuffer(GL.READ_FRAMEBUFFER, source);
    images.bindFramebuffer(GL.DRAW_FRAMEBUFFER, resolved);
    this.prepareWrites(
      [[resolved.colors[0], true]],
      [['blit', 0, 0, width, height, 0, 0, width, height, GL.COLOR_BUFFER_BIT, GL.NEAREST]],
    )?.();
    return resolved;
  }

  /** @type {(corners: number[], mask: number, filter: number) => Commit} */
  prepareBlit(corners, mask, filter) {
    const { images } = this,
      source = images.getAttachments(true),
      destination = this.useDrawFramebuffer();
    if (!source || !destination) return undefined;
    images.bindFramebuffer(GL.READ_FRAMEBUFFER, source);
    /** @type {[Surface | undefined, Surface | undefined][]} */
    const pairs = destination.colors.flatMap((surface, index) =>
      mask & GL.COLOR_BUFFER_BIT && (destination.drawMask >> index) & 1
        ? [[source.colors[source.readIndex], surface]]
        : [],
    );
    if (mask & GL.DEPTH_BUFFER_BIT) pairs.push([source.depth, destination.depth]);
    if (mask & GL.STENCIL_BUFFER_BIT) pairs.push([source.stencil, destination.stencil]);
    return this.prepareWrites(
      pairs.flatMap(([from, to]) => {
        if (!from || !to) return [];
        images.requireContent(from);
        const { width, height } = getSurfaceSize(from);
        const isSourceInside = corners
          .slice(0, 4)
          .every((value, i) => value >= 0 && value <= (i % 2 ? height : width));
        return [[to, isSourceInside && this.isSurfaceInside(to, true, corners.slice(4))]];
      }),
      [['blit', ...corners.map(value => value | 0), mask, filter]],
    );
  }

  /** Takes the arguments of copyTexSubImage3D.
   * @type {(...args: number[]) => Commit} */
  prepareCopy(target, level, ...region) {
    const { images, context } = this,
      [left, bottom, layer, x, y, width, height] = region.map(value => value | 0);
    const texture = context.getBoundTexture(target),
      image = texture && images.getTexture(texture);
    let source = images.getAttachments(true);
    const from = source?.colors[source.readIndex];
    if (!source || !from || !image || !texture.levels[level]) return undefined;
    if (image.base.format.channels.some((channel, index) => channel !== index)) {
      throw new CaptureError(
        'copyTexImage2D and copyTexSubImage2D are not supported for ALPHA and LUMINANCE_ALPHA textures',
      );
    }
    images.requireContent(from);
    if (from.image.sampleCount && !from.image.renderbuffer) source = this.resolveCanvas();
    images.bindFramebuffer(GL.READ_FRAMEBUFFER, source);
    const to = images.getSurface(image, level, layer + getFaceIndex(target)),
      size = getSurfaceSize(from);
    const isOverwritten =
      x >= 0 &&
      y >= 0 &&
      x + width <= size.width &&
      y + height <= size.height &&
      this.isSurfaceInside(to, false, [left, bottom, left + width, bottom + height]);
    return this.prepareWrites(
      [[to, isOverwritten]],
      [['copyTexels', image.id, level, to.layer, left, bottom, x, y, width, height]],
    );
  }

  /** @type {(mode: number) => Commit} */
  prepareFeedback(mode) {
    if (!this.inputs.useProgram()) return undefined;
    const bindings = getFeedbackBindings(this.context).map(([buffer, offset, size]) => [
      this.inputs.useBuffer(buffer, true),
      offset,
      size,
    ]);
    return () => {
      if (this.isFeedbackOpen)
        throw new CaptureError('beginTransformFeedback is not supported while another one is paused');
      bindings.forEach(([id, offset, size], index) => {
        if (id)
          this.commands.push(['bindBufferRange', GL.TRANSFORM_FEEDBACK_BUFFER, index, id, offset, size]);
      });
      this.commands.push(['beginTransformFeedback', mode]);
      this.isFeedbackOpen = true;
    };
  }

  /** Prepares the command `name`, which pauses, resumes or ends transform feedback.
   * @type {(name: string) => Commit} */
  prepareFeedbackChange(name) {
    if (name === 'resumeTransformFeedback') this.inputs.useProgram();
    return () => {
      if (!this.isFeedbackOpen)
        throw new CaptureError(`${name} is not supported if transform feedback began in an earlier frame`);
      this.commands.push([name]);
      this.isFeedbackOpen = name !== 'endTransformFeedback';
    };
  }

  /** Keeps the image on the canvas. The browser clears the canvas soon after the page's task. */
  saveCanvasImage() {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.context.original;
    const canvas = {
      target: GL.TEXTURE_2D,
      base: { format: getTexelFormat(GL.RGBA8), width, height, depth: 1 },
      sampleCount: 0,
    };
    this.canvasImage = {
      width,
      height,
      image: this.context.reader.readTexels(canvas, 0, 0, { x: 0, y: 0, width, height }),
    };
    this.images.requireContent(/** @type {Surface} */ (this.images.getCanvasAttachments().colors[0]));
  }

  /** Returns the frame's element of the capture's index, or undefined if the page has resized the canvas since. */
  finish() {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.context.original;
    if (this.canvasImage?.width !== width || this.canvasImage.height !== height) return undefined;
    if (this.isFeedbackOpen)
      throw new CaptureError('beginTransformFeedback is not supported without an end in the same frame');
    const framebuffer = this.images.bindFramebuffer(GL.READ_FRAMEBUFFER, this.resolveCanvas());
    for (const { initializer, isModified } of [...this.images.surfaces, ...this.inputs.buffers.values()]) {
      if (initializer) (isModified ? this.reset : this.setup).push(initializer);
    }
    const { programs, setup, reset, commands } = this;
    return { ...this.canvasImage, framebuffer, programs, setup, reset, commands };
  }
}
