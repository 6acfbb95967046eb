// Cases for the features that only WebGL 2 has.

const SIZED_CASES = [
  ['R8', 'RED', 'UNSIGNED_BYTE'],
  ['RG8_SNORM', 'RG', 'BYTE'],
  ['SRGB8', 'RGB', 'UNSIGNED_BYTE'],
  ['SRGB8_ALPHA8', 'RGBA', 'UNSIGNED_BYTE'],
  ['RGB10_A2', 'RGBA', 'UNSIGNED_INT_2_10_10_10_REV'],
  ['R11F_G11F_B10F', 'RGB', 'FLOAT'],
  ['RGB9_E5', 'RGB', 'FLOAT'],
  ['RG16F', 'RG', 'FLOAT'],
  ['RGB32F', 'RGB', 'FLOAT'],
  ['R8I', 'RED_INTEGER', 'BYTE'],
  ['RGB16UI', 'RGB_INTEGER', 'UNSIGNED_SHORT'],
  ['RG32I', 'RG_INTEGER', 'INT'],
  ['RGBA32UI', 'RGBA_INTEGER', 'UNSIGNED_INT'],
  ['RGB10_A2UI', 'RGBA_INTEGER', 'UNSIGNED_INT_2_10_10_10_REV'],
];
const ARRAY_TYPES = {
  BYTE: Int8Array,
  UNSIGNED_BYTE: Uint8Array,
  UNSIGNED_SHORT: Uint16Array,
  INT: Int32Array,
};
for (const [internal, format, type] of SIZED_CASES) {
  addCase(internal, () => {
    const texture = createTexture(),
      prefix = internal.endsWith('UI') ? 'u' : internal.endsWith('I') ? 'i' : '';
    const noise = createNoise(256),
      data =
        type === 'FLOAT'
          ? Float32Array.from(noise, value => value / 23)
          : new (ARRAY_TYPES[type] ?? Uint32Array)(noise.buffer);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl[internal], 4, 4);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, gl[format], gl[type], data);
    const program = !prefix
      ? magnifyProgram
      : createProgram(`${HEAD_300} uniform highp ${prefix}sampler2D source; out vec4 color;
      void main() { highp uvec4 t = uvec4(texture(source, uv)); color = vec4(vec3((t.rgb + t.a) % 251u) / 251., 1.); }`);
    return () => showTexture(texture, program);
  });
}

for (const [target, type, layer] of [
  [gl.TEXTURE_3D, 'sampler3D', 'uv.x'],
  [gl.TEXTURE_2D_ARRAY, 'sampler2DArray', 'uv.x * 3.'],
]) {
  addCase(`${type}, with a layer as a target`, () => {
    const framebuffer = createTarget(),
      texture = createTexture(target, gl.NEAREST_MIPMAP_NEAREST);
    gl.texImage3D(
      target,
      0,
      gl.RGBA8,
      TILE_SIZE,
      TILE_SIZE,
      3,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      createNoise(3072),
    );
    gl.generateMipmap(target);
    gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 1);
    const program = createProgram(`${HEAD_300} uniform highp ${type} source; out vec4 color;
      void main() { color = textureLod(source, vec3(uv, ${layer}), step(.7, uv.y)); }`);
    return () => {
      bindTarget(framebuffer);
      drawQuad(gradientProgram);
      showTexture(texture, program, target);
    };
  });
}

addCase('sampler object and base level', () => {
  const texture = createTexture(),
    sampler = gl.createSampler();
  gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 8, 8);
  gl.texSubImage2D(gl.TEXTURE_2D, 1, 0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, createNoise(64));
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 1);
  gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, gl.MIRRORED_REPEAT);
  return () => {
    gl.bindSampler(0, sampler);
    showTexture(texture);
    gl.bindSampler(0, null);
  };
});

addCase('shadow sampler', () => {
  const texture = createDepthTexture();
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR);
  const program = createProgram(`${HEAD_300} uniform highp sampler2DShadow source; out vec4 color;
    void main() { color = vec4(texture(source, vec3(uv * .8, uv.y))); }`);
  return () => showTexture(texture, program);
});

addCase('upload from a pixel buffer that readPixels wrote', () => {
  const target = createTarget(),
    texture = createTexture(),
    buffer = createBuffer(gl.PIXEL_PACK_BUFFER, 1024, gl.STREAM_COPY);
  drawQuad(gradientProgram);
  gl.readPixels(0, 0, TILE_SIZE, TILE_SIZE, gl.RGBA, gl.UNSIGNED_BYTE, 0);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  gl.deleteFramebuffer(target);
  return () => {
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, 64);
    showTexture(texture);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  };
});

addCase('uniform blocks', () => {
  const program =
    createProgram(`${HEAD_300} uniform Scene { float scale; vec3 tints[2]; }; layout(row_major) uniform Object { mat2 rotation; } object;
    out vec4 color; void main() { color = vec4(tints[1] * scale + vec3(object.rotation * uv, 0.), 1.); }`);
  const alignment = gl.getParameter(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT),
    createFloats = count => Float32Array.from(createNoise(count), value => value / 400);
  const scene = createBuffer(gl.UNIFORM_BUFFER, createFloats(alignment), gl.DYNAMIC_DRAW),
    object = createBuffer(gl.UNIFORM_BUFFER, 32);
  gl.bindBuffer(gl.COPY_READ_BUFFER, scene);
  gl.copyBufferSubData(gl.COPY_READ_BUFFER, gl.UNIFORM_BUFFER, 4, 0, 32);
  gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, 'Scene'), 7);
  gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, 'Object'), 2);
  return () => {
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 2, object);
    gl.bindBufferRange(gl.UNIFORM_BUFFER, 7, scene, alignment, 48);
    for (const scale of [1, 0.25]) {
      gl.bufferSubData(gl.UNIFORM_BUFFER, alignment, Float32Array.of(9, scale, 9), 1, 1);
      gl.viewport(...tileOrigin, TILE_SIZE, TILE_SIZE * scale);
      drawQuad(program);
    }
  };
});

for (const isRedrawn of [true, false]) {
  addCase(isRedrawn ? 'multisampled target' : 'multisampled color and depth from an earlier frame', () => {
    const resolved = createTarget(),
      framebuffer = gl.createFramebuffer();
    const triangle = createBuffer(gl.ARRAY_BUFFER, Float32Array.of(-1, -0.8, 0.9, -0.3, 0.1, 1));
    bindTarget(framebuffer);
    attachRenderbuffer(gl.COLOR_ATTACHMENT0, gl.RGBA8, 4);
    attachRenderbuffer(gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8, 4);
    drawSlope();
    return () => {
      bindTarget(framebuffer);
      if (isRedrawn) {
        gl.clearBufferfv(gl.COLOR, 0, [9, 1, 0, 0, 1], 1);
        gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 0.75, 0);
      }
      gl.enable(gl.DEPTH_TEST);
      useProgram(gradientProgram, isRedrawn ? triangle : quad);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, isRedrawn ? 3 : 4);
      gl.disable(gl.DEPTH_TEST);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, resolved);
      gl.blitFramebuffer(
        0,
        0,
        TILE_SIZE,
        TILE_SIZE,
        0,
        0,
        TILE_SIZE,
        TILE_SIZE,
        gl.COLOR_BUFFER_BIT,
        gl.NEAREST,
      );
      showTexture(resolved.texture);
    };
  });
}

addCase('scaling blit from an old renderbuffer', () => {
  const destination = createTarget(),
    source = createTarget();
  attachRenderbuffer(gl.COLOR_ATTACHMENT0, gl.RGB565);
  drawQuad(gradientProgram);
  return () => {
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, destination);
    gl.blitFramebuffer(2, 2, 9, 12, TILE_SIZE, 0, 0, TILE_SIZE, gl.COLOR_BUFFER_BIT, gl.LINEAR);
    showTexture(destination.texture);
  };
});

addCase(
  'transform feedback over frames',
  () => {
    const program = createProgram(
      '#version 300 es\nvoid main() {}',
      '#version 300 es\nin vec2 position; out vec2 moved; void main() { moved = mat2(.8, .6, -.6, .8) * position; }',
      linked => gl.transformFeedbackVaryings(linked, ['moved'], gl.INTERLEAVED_ATTRIBS),
    );
    const buffers = [0, 1].map(() =>
      createBuffer(gl.ARRAY_BUFFER, Float32Array.of(-0.9, 0, 0.6, -0.6, 0.1, 0.9), gl.DYNAMIC_COPY),
    );
    return frame => {
      useProgram(program, buffers[frame % 2]);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1 - (frame % 2)]);
      gl.enable(gl.RASTERIZER_DISCARD);
      gl.beginTransformFeedback(gl.POINTS);
      gl.drawArrays(gl.POINTS, 0, 2);
      gl.drawArrays(gl.POINTS, 2, 1);
      gl.endTransformFeedback();
      gl.disable(gl.RASTERIZER_DISCARD);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
      useProgram(gradientProgram, buffers[1 - (frame % 2)]);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    };
  },
  true,
);

addCase('integer attributes and primitive restart', () => {
  const program = createProgram(
    '#version 300 es\nflat in highp int tint; out lowp vec4 color; void main() { color = vec4(float(tint) / 255., 1., 0., 1.); }',
    '#version 300 es\nin vec2 position; in int extra; flat out int tint; void main() { tint = extra; gl_Position = vec4(position * .8, 0., 1.); }',
  );
  const indices = createBuffer(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 3, 255, 1, 2)),
    tints = createBuffer(gl.ARRAY_BUFFER, createNoise(4));
  return () => {
    useProgram(program);
    gl.bindBuffer(gl.ARRAY_BUFFER, tints);
    gl.vertexAttribIPointer(3, 1, gl.BYTE, 0, 0);
    gl.enableVertexAttribArray(3);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    gl.drawRangeElements(gl.LINE_STRIP, 0, 3, 5, gl.UNSIGNED_BYTE, 0);
    gl.disableVertexAttribArray(3);
  };
});

addCase('blend state for each draw buffer', () => {
  const extension = getExtension('OES_draw_buffers_indexed'),
    second = createTarget().texture,
    target = createTarget();
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT1, gl.TEXTURE_2D, second, 0);
  gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
  const program = createProgram(
    `${HEAD_300} out vec4 colors[2]; void main() { colors[0] = colors[1] = uv.xyxy; }`,
  );
  // Using the extension changes how all blend state is recorded, so only one of the page's variants does.
  const isIndexed = parameters.has('antialias');
  return () => {
    bindTarget(target);
    gl.clear(gl.COLOR_BUFFER_BIT);
    if (isIndexed) {
      extension.enableiOES(gl.BLEND, 1);
      extension.blendFunciOES(1, gl.ONE, gl.ONE);
      extension.colorMaskiOES(1, true, false, true, true);
    }
    drawQuad(program);
    gl.disable(gl.BLEND);
    gl.colorMask(true, true, true, true);
    showTexture(second);
  };
});
