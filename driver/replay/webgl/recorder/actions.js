// Maps the arguments of each call that makes the GPU write to a method of FrameRecorder.

/** Returns the items of each array, from its offset on, side by side. `lists` alternates arrays and offsets.
 * @type {(drawCount: number, ...lists: any[]) => number[][]} */
const zipDraws = (drawCount, ...lists) =>
  Array.from({ length: Math.min(drawCount, lists[0].length) }, (_, draw) =>
    [0, 2, 4].map(i => (lists[i] ? lists[i][lists[i + 1] + draw] : 1)),
  );

/** @type {Partial<Record<string, (frame: FrameRecorder, args: any[], repeat: () => void) => Commit>>} */
const ACTIONS = {
  drawArrays: (frame, [mode, first, count], repeat) =>
    frame.prepareDraw(mode, 0, [[first, count, 1]], repeat),
  drawArraysInstanced: (frame, [mode, ...draw], repeat) => frame.prepareDraw(mode, 0, [draw], repeat),
  drawElements: (frame, [mode, count, type, offset], repeat) =>
    frame.prepareDraw(mode, type, [[offset, count, 1]], repeat),
  drawRangeElements: (frame, [mode, , , count, type, offset], repeat) =>
    frame.prepareDraw(mode, type, [[offset, count, 1]], repeat),
  drawElementsInstanced: (frame, [mode, count, type, offset, instanceCount], repeat) =>
    frame.prepareDraw(mode, type, [[offset, count, instanceCount]], repeat),
  multiDrawArrays: (frame, args, repeat) =>
    frame.prepareDraw(args[0], 0, zipDraws(args[5], ...args.slice(1, 5)), repeat),
  multiDrawArraysInstanced: (frame, args, repeat) =>
    frame.prepareDraw(args[0], 0, zipDraws(args[7], ...args.slice(1, 7)), repeat),
  multiDrawElements: (frame, args, repeat) =>
    frame.prepareDraw(args[0], args[3], zipDraws(args[6], args[4], args[5], args[1], args[2]), repeat),
  multiDrawElementsInstanced: (frame, args, repeat) =>
    frame.prepareDraw(
      args[0],
      args[3],
      zipDraws(args[8], args[4], args[5], args[1], args[2], args[6], args[7]),
      repeat,
    ),
  clear: (frame, [mask]) => frame.prepareClear(mask, -1, ['clear', mask]),
  clearBufferfv: (frame, [buffer, index, values, offset]) =>
    frame.prepareClearBuffer(GL.FLOAT, buffer, index, values, offset),
  clearBufferiv: (frame, [buffer, index, values, offset]) =>
    frame.prepareClearBuffer(GL.INT, buffer, index, values, offset),
  clearBufferuiv: (frame, [buffer, index, values, offset]) =>
    frame.prepareClearBuffer(GL.UNSIGNED_INT, buffer, index, values, offset),
  clearBufferfi: (frame, [, , depth, stencil]) =>
    frame.prepareClear(GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT, 0, [
      'clearDepthStencil',
      depth,
      stencil | 0,
    ]),
  blitFramebuffer: (frame, args) => frame.prepareBlit(args.slice(0, 8), args[8], args[9]),
  copyTexSubImage2D: (frame, [target, level, left, bottom, ...source]) =>
    frame.prepareCopy(target, level, left, bottom, 0, ...source),
  copyTexSubImage3D: (frame, args) => frame.prepareCopy(...args),
  beginTransformFeedback: (frame, [mode]) => frame.prepareFeedback(mode),
  pauseTransformFeedback: frame => frame.prepareFeedbackChange('pauseTransformFeedback'),
  resumeTransformFeedback: frame => frame.prepareFeedbackChange('resumeTransformFeedback'),
  endTransformFeedback: frame => frame.prepareFeedbackChange('endTransformFeedback'),
};
