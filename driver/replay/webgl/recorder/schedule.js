// Decides which frames of a context to record. A frame starts with an action, and ends with the task that draws on
// the canvas.

/**
 * @typedef {{frameCount: number, delay: number, duration: number}} CaptureSettings Times are in seconds.
 * @typedef {{index: number, content?: ReturnType<FrameRecorder['finish']>, warnings: Set<string>, failure?: string}} RecordedFrame
 */

/** After this many of the browser's animation frames without drawing, a page is drawing on demand or has stopped. */
const PAUSE_TICK_COUNT = 10,
  STOP_TICK_COUNT = 60;

/** @type {(error: unknown) => string} */
const describeError = error =>
  error instanceof CaptureError
    ? error.message
    : `the recorder failed: ${error instanceof Error ? error.stack : error}`;

class FrameSchedule {
  /** @param {TrackedContext} context */
  constructor(context) {
    this.context = context;
    /** @type {RecordedFrame[]} The frames that were drawn at the requested times. */
    this.timedFrames = [];
    /** @type {RecordedFrame[]} The first frames and those after a pause, in case the page stops drawing. */
    this.spareFrames = [];
    /** @type {RecordedFrame | undefined} */
    this.current = undefined;
    this.isTimed = false;
    this.isOpen = false;
    this.hasDrawnOnCanvas = false;
    this.isImageStale = false;
    this.drawnCount = 0;
    this.idleTickCount = 0;
    this.startTime = Infinity;
    this.reportTime = -Infinity;
  }

  getElapsedSeconds() {
    return (getTime() - this.startTime) / 1000;
  }

  /** Calls `work` if a frame is being recorded. An exception ends the recording of that frame, and not the page.
   * @type {<Result>(work: (frame: FrameRecorder) => Result) => Result | undefined} */
  record(work) {
    const { context } = this;
    try {
      return context.frame && work(context.frame);
    } catch (error) {
      this.fail(error);
      return undefined;
    }
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.current) this.current.failure = describeError(error);
    else this.context.failure ??= describeError(error);
    this.context.frame = undefined;
  }

  beginFrame() {
    const { frameCount, delay, duration } = session.settings,
      timedCount = this.timedFrames.length;
    this.isOpen = true;
    this.isTimed = this.getElapsedSeconds() >= delay + (duration * (timedCount + 1)) / frameCount;
    const isSpare = this.drawnCount < frameCount || this.idleTickCount >= PAUSE_TICK_COUNT;
    if (timedCount === frameCount || (!this.isTimed && !isSpare) || this.context.gl.isContextLost()) return;
    this.current = { index: this.drawnCount, warnings: new Set() };
    try {
      this.context.frame = new FrameRecorder(this.context);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Runs before each action. `writesFramebuffer` is false for actions that write only textures or buffers.
   * @param {boolean} writesFramebuffer */
  noteAction(writesFramebuffer) {
    if (!this.isOpen) this.beginFrame();
    // `shaderhone capture` waits as long as reports arrive.
    if (this.context.frame && getTime() > this.reportTime + 1000) {
      this.reportTime = getTime();
      session.report(
        'progress',
        `recording frame ${this.timedFrames.length + 1} of ${session.settings.frameCount}`,
      );
    }
    if (this.isImageStale || !writesFramebuffer || this.context.gl.getParameter(GL.FRAMEBUFFER_BINDING))
      return;
    if (!this.hasDrawnOnCanvas) session.endFramesSoon();
    this.hasDrawnOnCanvas = this.isImageStale = true;
    Promise.resolve().then(() => this.saveImage());
  }

  saveImage() {
    if (this.isImageStale) this.record(frame => frame.saveCanvasImage());
    this.isImageStale = false;
  }

  /** Ends the frame, if it has drawn on the canvas. */
  endFrame() {
    const { context, current } = this;
    if (!this.hasDrawnOnCanvas) return;
    if (current) {
      current.warnings = context.frame?.warnings ?? current.warnings;
      current.content = this.record(frame => frame.finish());
      if ((current.content || current.failure) && !context.gl.isContextLost()) {
        (this.isTimed ? this.timedFrames : this.spareFrames).push(current);
      }
      this.spareFrames.splice(
        0,
        this.spareFrames.length + this.timedFrames.length - session.settings.frameCount,
      );
    }
    this.startTime = Math.min(this.startTime, getTime());
    this.drawnCount++;
    this.idleTickCount = 0;
    this.current = context.frame = undefined;
    this.isOpen = this.hasDrawnOnCanvas = false;
  }

  isComplete() {
    const { frameCount, delay, duration } = session.settings;
    return (
      this.timedFrames.length === frameCount ||
      !!this.context.failure ||
      this.timedFrames.some(frame => frame.failure) ||
      (this.getElapsedSeconds() >= delay + duration && this.idleTickCount >= STOP_TICK_COUNT)
    );
  }

  /** Returns the capture's index, or throws the reason why there is none. */
  createIndex() {
    const { context } = this,
      frames = [...this.spareFrames, ...this.timedFrames].sort((a, b) => a.index - b.index);
    const failure = context.failure ?? frames.find(frame => frame.failure)?.failure;
    if (failure || !frames.length) throw new CaptureError(failure ?? 'the page did not complete a frame');
    /** @type {Map<object, number>} */
    const programs = new Map();
    return {
      recorder: 'webgl',
      webglVersion: context.isWebGL2 ? 2 : 1,
      warnings: [...new Set(frames.flatMap(frame => [...frame.warnings]))],
      frames: frames.map(({ content }) => ({
        ...content,
        programs: content?.programs.map(program => getOrCreate(programs, program, () => programs.size)),
      })),
      programs: [...programs.keys()],
    };
  }
}
