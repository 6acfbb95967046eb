// Wraps the functions of WebGL contexts and their extensions.

/** Functions that write nothing that a frame shows, or whose effect the recorder queries before an action. */
const UNRECORDED_FUNCTIONS = new RegExp(
  `^(${[
    '(get|is|create|delete|bind).*',
    'activeTexture',
    'useProgram',
    'checkFramebufferStatus',
    'finish',
    'flush',
    'hint',
    'pixelStorei',
    '(fence|clientWait|wait)Sync',
    '(begin|end)Query',
    'queryCounter',
    '(attach|detach)Shader',
    'shaderSource',
    'validateProgram',
    'transformFeedbackVaryings',
    'uniformBlockBinding',
    'samplerParameter[fi]',
    'makeXRCompatible',
    '(enable|disable)VertexAttribArray',
    'vertexAttrib.*',
    'invalidate(Sub)?Framebuffer',
    '(lose|restore)Context',
    'framebufferRenderbuffer',
    '(draw|read)Buffers?',
  ].join('|')})$`,
);
/** Functions after which the attachments of the bound framebuffers may differ. */
const ATTACHMENT_FUNCTIONS =
  /^(bindFramebuffer|framebuffer.*|drawBuffers|readBuffer|renderbufferStorage.*|delete(Texture|Renderbuffer|Framebuffer))$/;

/** @type {WeakMap<object, TrackedContext>} */
const trackedContexts = new WeakMap();

/** @type {(object: object) => [string, Function][]} */
const listFunctions = object =>
  Object.entries(Object.getOwnPropertyDescriptors(object))
    .filter(([name, { value }]) => typeof value === 'function' && name !== 'constructor')
    .map(([name, { value }]) => [name, value]);

/** Gives `context.gl` the functions of `extension`, under their names in WebGL 2.
 * @type {(context: TrackedContext, extension: object | null) => void} */
function addExtensionFunctions(context, extension) {
  for (const [name, original] of listFunctions(extension ? Object.getPrototypeOf(extension) : {})) {
    if (!(removeVendorSuffix(name) in context.gl))
      Reflect.set(context.gl, removeVendorSuffix(name), original.bind(extension));
  }
}

/** @type {CallHandler} */
function hookExtension(context, [extensionName], extension) {
  const key = String(extensionName)
    .toLowerCase()
    .replace(/^(webkit|moz)_/, '');
  if (!extension || context.extensions.has(key)) return;
  context.extensions.add(key);
  for (const item of STATE_ITEMS) context.frame?.staleState.add(item);
  addExtensionFunctions(context, extension);
  for (const [name, original] of listFunctions(Object.getPrototypeOf(extension))) {
    Object.defineProperty(extension, name, {
      value: createHook(name, original, () => context),
      writable: true,
      configurable: true,
    });
  }
}

/** Returns what must happen after a call of the function `name`, apart from allocations and actions.
 * @type {(name: string, fullName: string) => CallHandler[]} */
function listCallHandlers(name, fullName) {
  const handlers = Object.hasOwn(CALL_TRACKERS, name) ? [CALL_TRACKERS[name]] : [],
    stateItems = findStateItems(name);
  if (name === 'getExtension') handlers.push(hookExtension);
  if (ATTACHMENT_FUNCTIONS.test(name))
    handlers.push(context => context.frame?.images.attachmentCache.clear());
  if (/^uniform(\d|Matrix)/.test(name))
    handlers.push((context, args) => context.frame?.inputs.invalidateUniform(name, args));
  if (stateItems.length) {
    handlers.push(context => {
      const startsIndexedBlend = name.endsWith('i') && !context.usesIndexedBlend;
      context.usesIndexedBlend ||= startsIndexedBlend;
      for (const item of startsIndexedBlend ? STATE_ITEMS : stateItems) context.frame?.staleState.add(item);
    });
  }
  if (
    !handlers.length &&
    !UNRECORDED_FUNCTIONS.test(name) &&
    !(name in ACTIONS) &&
    !(name in ALLOCATION_TRACKERS)
  ) {
    handlers.push(context => void (context.failure ??= `${fullName} is not supported`));
  }
  return handlers;
}

/**
 * Returns the replacement of the function `original`. It behaves the same for the page.
 * @param {string} fullName
 * @param {Function} original
 * @param {(receiver: any) => TrackedContext} getContext
 * @returns {Function}
 */
function createHook(fullName, original, getContext) {
  const name = removeVendorSuffix(fullName),
    handlers = listCallHandlers(name, fullName);
  const action = ACTIONS[name],
    trackAllocation = ALLOCATION_TRACKERS[name],
    writesFramebuffer = /^(draw|multiDraw|clear|blit)/.test(name);
  if (name === 'getError') {
    return /** @this {object} */ function () {
      return trackedContexts.get(this)?.pendingErrors.shift() ?? original.call(this);
    };
  }
  if (!handlers.length && !action && !trackAllocation) return original;
  return /** @type {(this: object, ...args: any[]) => unknown} */ function (...args) {
    if (session.isFinished) return original.apply(this, args);
    const context = getContext(this),
      { schedule } = context;
    if (action) schedule.noteAction(writesFramebuffer);
    const checksErrors = trackAllocation || (action && context.frame);
    if (checksErrors) context.saveErrors();
    const commit = action && schedule.record(frame => action(frame, args, () => original.apply(this, args)));
    // A query on the state of an invalid call may set an error, which is not the page's.
    while (action && checksErrors && context.gl.getError());
    const result = original.apply(this, args);
    try {
      if (checksErrors && !context.saveErrors()) {
        if (context.frame) commit?.();
        trackAllocation?.(context, args, result);
      }
      for (const handler of handlers) handler(context, args, result);
    } catch (error) {
      schedule.fail(error);
    }
    return result;
  };
}

function installHooks() {
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const functions = new Map(listFunctions(prototype));
    /** @type {(receiver: WebGL2RenderingContext) => TrackedContext} */
    const getContext = receiver =>
      getOrCreate(trackedContexts, receiver, () => {
        const context = new TrackedContext(receiver, functions);
        // Losing a context invalidates all its objects and extensions.
        receiver.canvas.addEventListener(
          'webglcontextlost',
          () => {
            trackedContexts.delete(receiver);
            session.contexts.delete(context);
          },
          { once: true },
        );
        session.contexts.add(context);
        session.startTicks();
        return context;
      });
    for (const [name, original] of functions)
      Reflect.set(prototype, name, createHook(name, original, getContext));
  }
  const { transferToImageBitmap } = OffscreenCanvas.prototype;
  OffscreenCanvas.prototype.transferToImageBitmap = function () {
    for (const context of session.contexts)
      if (context.original.canvas === this) context.schedule.saveImage();
    return transferToImageBitmap.call(this);
  };
}
