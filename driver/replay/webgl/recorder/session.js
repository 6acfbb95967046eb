// Runs a capture, and delivers the file to `shaderhone capture` or as a download.

// A page may replace its clock with a virtual one.
const getTime = performance.now.bind(performance);

/** `shaderhone capture` defines these globals. */
const BINDING_NAME = 'shaderhoneSend',
  SETTINGS_NAME = 'shaderhoneSettings';
const CHUNK_SIZE = 3 * 2 ** 20;

class CaptureSession {
  constructor() {
    const { frames = 4, delay = 0, duration = 10 } = globalThis.document?.currentScript?.dataset ?? {};
    /** @type {CaptureSettings} */
    this.settings = Reflect.get(globalThis, SETTINGS_NAME) ?? {
      frameCount: Number(frames),
      delay: Number(delay),
      duration: Number(duration),
    };
    /** @type {((message: string) => void) | undefined} */
    this.send = Reflect.get(globalThis, BINDING_NAME);
    Reflect.deleteProperty(globalThis, SETTINGS_NAME);
    /** @type {Set<TrackedContext>} */
    this.contexts = new Set();
    this.isTicking = false;
    this.isFinished = false;
    this.channel = new MessageChannel();
    /** @type {HTMLAnchorElement | undefined} */
    this.banner = undefined;
  }

  start() {
    const { frameCount, delay, duration } = this.settings;
    if (!(Number.isInteger(frameCount) && frameCount >= 1 && delay >= 0 && duration >= 0)) {
      throw new RangeError(
        'shaderhone: data-frames must be a positive integer, and data-delay and data-duration must not be negative',
      );
    }
    installHooks();
    this.channel.port1.onmessage = () => this.endFrames();
    // A worker that has not yet run its script lacks requestAnimationFrame.
    if (globalThis.document) this.startTicks();
  }

  /** Requests a callback in each animation frame. If this precedes the page's request, so does the callback. */
  startTicks() {
    if (this.isTicking) return;
    this.isTicking = true;
    const requestTick = requestAnimationFrame.bind(globalThis);
    const handleTick = () => {
      for (const { schedule } of this.contexts) schedule.idleTickCount++;
      this.endFrames();
      if (!this.isFinished) requestTick(handleTick);
    };
    requestTick(handleTick);
    if (globalThis.document) return;
    // A worker presents and clears its canvas before it runs the microtasks of an animation frame.
    globalThis.requestAnimationFrame = callback =>
      requestTick(time => {
        try {
          callback(time);
        } finally {
          for (const { schedule } of this.contexts) schedule.saveImage();
        }
      });
  }

  /** Ends the frames after the current task, unless an animation frame comes first. */
  endFramesSoon() {
    this.channel.port2.postMessage(null);
  }

  endFrames() {
    if (this.isFinished) return;
    for (const { schedule } of this.contexts) schedule.endFrame();
    /** @type {(context: TrackedContext) => number} */
    const getArea = ({ original }) => original.drawingBufferWidth * original.drawingBufferHeight;
    const candidates = [...this.contexts]
      .filter(({ schedule }) => schedule.drawnCount)
      .sort((a, b) => getArea(b) - getArea(a));
    if (candidates[0]?.schedule.isComplete()) this.finish(candidates[0], candidates.length);
  }

  /** @type {(context: TrackedContext, canvasCount: number) => Promise<void>} */
  async finish(context, canvasCount) {
    this.isFinished = true;
    try {
      const index = context.schedule.createIndex();
      if (canvasCount > 1)
        index.warnings.push(`the page draws on ${canvasCount} canvases, and the capture has the largest`);
      await this.deliverFile(await encodeCapture(index));
    } catch (error) {
      this.report('error', describeError(error));
    }
    for (const tracked of this.contexts) {
      tracked.frame = undefined;
      tracked.schedule = new FrameSchedule(tracked);
    }
  }

  /** @param {Blob} file */
  async deliverFile(file) {
    if (!this.send) {
      const link = this.showBanner(`download the capture (${(file.size / 1e6).toFixed(1)} MB)`);
      Object.assign(link, { href: URL.createObjectURL(file), download: 'frames.capture' });
      return;
    }
    const bytes = await file.bytes();
    for (let offset = 0; offset < bytes.length; offset += CHUNK_SIZE) {
      this.report('data', bytes.subarray(offset, offset + CHUNK_SIZE).toBase64());
    }
    this.report('data', '');
  }

  /** @type {(keyword: 'progress' | 'error' | 'data', text: string) => void} */
  report(keyword, text) {
    if (this.send) this.send.call(globalThis, `${keyword} ${text.toWellFormed()}`);
    else this.showBanner(text);
  }

  /** @param {string} text */
  showBanner(text) {
    const banner = (this.banner ??= document.documentElement.appendChild(document.createElement('a')));
    banner.id = 'shaderhone-capture';
    banner.style.cssText =
      'position: fixed; top: 0; left: 0; z-index: 2147483647; padding: 1em; ' +
      'background: #000; color: #fff; font: 16px sans-serif';
    banner.textContent = `shaderhone: ${text}`;
    return banner;
  }
}

const session = new CaptureSession();
// A page that includes the recorder may also be opened by `shaderhone capture`, whose copy runs first.
if (!Reflect.has(globalThis, Symbol.for('shaderhone'))) {
  Reflect.set(globalThis, Symbol.for('shaderhone'), true);
  session.start();
}
