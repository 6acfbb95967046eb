// Cases for both versions of WebGL. WebGL 1 reaches several features through extensions.

for (const [format, type, ArrayType] of [
  ['RGBA', 'UNSIGNED_BYTE'],
  ['RGB', 'UNSIGNED_BYTE'],
  ['LUMINANCE', 'UNSIGNED_BYTE'],
  ['ALPHA', 'UNSIGNED_BYTE'],
  ['LUMINANCE_ALPHA', 'UNSIGNED_BYTE'],
  ['RGB', 'UNSIGNED_SHORT_5_6_5', Uint16Array],
  ['RGBA', 'UNSIGNED_SHORT_4_4_4_4', Uint16Array],
]) {
  addCase(`${format} ${type}, flipped and premultiplied`, () => {
    const texture = createTexture();
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl[format],
      5,
      3,
      0,
      gl[format],
      gl[type],
      new (ArrayType ?? Uint8Array)(createNoise(64).buffer),
    );
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    return () => showTexture(texture);
  });
}

function createPaintedCanvas(hue) {
  const source = Object.assign(document.createElement('canvas'), { width: 8, height: 4 }),
    context = source.getContext('2d');
  context.fillStyle = `hsl(${hue} 80% 50% / 0.7)`;
  context.fillRect(1, 1, 5, 2);
  return source;
}

addCase('image element', async () => {
  const image = Object.assign(new Image(100, 100), { src: createPaintedCanvas(30).toDataURL() });
  await image.decode();
  const texture = createTexture();
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  return () => showTexture(texture);
});

addCase(
  'canvas uploads between draws',
  () => {
    const texture = createTexture();
    return frame => {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, createPaintedCanvas(frame * 40));
      showTexture(texture);
      gl.texSubImage2D(
        gl.TEXTURE_2D,
        0,
        0,
        0,
        gl.RGBA,
        gl.UNSIGNED_BYTE,
        createPaintedCanvas(frame * 40 + 180),
      );
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 2, 1, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, createNoise(16));
      gl.viewport(...tileOrigin, TILE_SIZE, TILE_SIZE / 2);
      drawQuad(copyProgram);
    };
  },
  true,
);

// The program shows the low bits of the texels, which a conversion to 8 bits would lose.
const magnifyProgram = createProgram(`${HEAD_100} uniform highp sampler2D source;
  void main() { vec4 t = texture2D(source, uv); gl_FragColor = vec4(fract(t.rgb * 37. + t.a), 1.); }`);
for (const isHalf of [false, true]) {
  addCase(isHalf ? 'half-float texture' : 'float texture', () => {
    const type = !isHalf
      ? gl.FLOAT
      : isWebGL2
        ? gl.HALF_FLOAT
        : getExtension('OES_texture_half_float').HALF_FLOAT_OES;
    if (!isWebGL2) getExtension('OES_texture_float');
    const values = Array.from(createNoise(64), (value, i) => (value - 100) * 1.37 ** ((i % 19) - 12)),
      texture = createTexture();
    const data = isHalf ? new Uint16Array(Float16Array.from(values).buffer) : Float32Array.from(values);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      !isWebGL2 ? gl.RGBA : isHalf ? gl.RGBA16F : gl.RGBA32F,
      4,
      4,
      0,
      gl.RGBA,
      type,
      data,
    );
    return () => showTexture(texture, magnifyProgram);
  });
}

addCase('distinct mip levels', () => {
  const texture = createTexture(gl.TEXTURE_2D, gl.NEAREST_MIPMAP_NEAREST);
  for (let level = 0; level < 5; level++) {
    gl.texImage2D(
      gl.TEXTURE_2D,
      level,
      gl.RGBA,
      16 >> level,
      Math.max(1, 4 >> level),
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      createNoise(256, level * 99),
    );
  }
  const program = createProgram(
    `${HEAD_100} uniform sampler2D source; void main() { gl_FragColor = texture2D(source, uv, floor(uv.y * 5.)); }`,
  );
  return () => showTexture(texture, program);
});

addCase('cube map', () => {
  const texture = createTexture(gl.TEXTURE_CUBE_MAP, gl.LINEAR_MIPMAP_LINEAR);
  for (let face = 0; face < 6; face++) {
    gl.texImage2D(
      gl.TEXTURE_CUBE_MAP_POSITIVE_X + face,
      0,
      gl.RGBA,
      4,
      4,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      createNoise(64, face * 99),
    );
  }
  gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
  const program = createProgram(`${HEAD_100} uniform samplerCube source; void main() {
    vec2 a = uv * vec2(6.28, 3.14); gl_FragColor = textureCube(source, vec3(cos(a.x) * sin(a.y), cos(a.y), sin(a.x) * sin(a.y)), uv.x); }`);
  return () => showTexture(texture, program, gl.TEXTURE_CUBE_MAP);
});

addCase('compressed texture', () => {
  const format = getExtension('WEBGL_compressed_texture_s3tc').COMPRESSED_RGBA_S3TC_DXT5_EXT,
    texture = createTexture();
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 8, 8, 0, createNoise(64));
  gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 4, 0, 4, 4, format, createNoise(16, 500));
  return () => showTexture(texture);
});

addCase('incomplete textures', () => {
  const program = createProgram(`${HEAD_100} uniform sampler2D sources[2];
    void main() { gl_FragColor = vec4(uv, 0., 1.) + texture2D(sources[0], uv) + texture2D(sources[1], uv); }`);
  // The first lacks its mip levels. The second repeats, which WebGL 1 allows only for a power of two.
  const textures = [gl.NEAREST_MIPMAP_NEAREST, gl.NEAREST].map((filter, i) => {
    const texture = createTexture(gl.TEXTURE_2D, filter);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4 - i, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, createNoise(64));
    return texture;
  });
  gl.useProgram(program);
  gl.uniform1iv(gl.getUniformLocation(program, 'sources'), [0, 5]);
  return () => {
    gl.activeTexture(gl.TEXTURE5);
    gl.bindTexture(gl.TEXTURE_2D, textures[1]);
    gl.activeTexture(gl.TEXTURE0);
    showTexture(textures[0], program);
  };
});

addCase('uniforms that change between draws', () => {
  const program = createProgram(`${HEAD_100} struct Light { vec3 color; bool isOn; }; uniform Light lights[2];
    uniform float limit, weights[3]; uniform mat2 rotation; uniform ivec2 steps; void main() {
    vec3 sum = lights[0].color * weights[0] + (lights[1].isOn ? lights[1].color * weights[2] : vec3(0.));
    gl_FragColor = vec4(sum + vec3(floor(rotation * uv * vec2(steps)) * .1, limit > 1e30), 1.); }`);
  const getLocation = name => gl.getUniformLocation(program, name);
  gl.useProgram(program);
  gl.uniform3f(getLocation('lights[0].color'), 0.3, 0.1, 0);
  gl.uniform3fv(getLocation('lights[1].color'), [0, 0.4, 0]);
  gl.uniform1f(getLocation('lights[1].isOn'), 2);
  gl.uniform1f(getLocation('limit'), Infinity);
  gl.uniformMatrix2fv(getLocation('rotation'), false, [0.8, 0.6, -0.6, 0.8]);
  gl.uniform2i(getLocation('steps'), 3, 5);
  gl.uniform1fv(getLocation('weights'), [1, 0, 1]);
  return () => {
    drawQuad(program);
    gl.uniform1f(getLocation('weights[2]'), 0.25);
    gl.viewport(...tileOrigin, TILE_SIZE / 2, TILE_SIZE);
    drawQuad(program);
    gl.uniform1fv(getLocation('weights[1]'), [0, 1]);
  };
});

const extraProgram = createProgram(
  'precision highp float; varying vec4 tint; void main() { gl_FragColor = tint; }',
  `attribute vec2 position; attribute vec4 extra; varying vec4 tint;
  void main() { tint = vec4(extra.rgb, 1.); gl_PointSize = 3.; gl_Position = vec4(position * .3 + extra.xy * 1.2 - .6, 0., 1.); }`,
);

addCase('instancing, with a deleted buffer in a vertex array', () => {
  const arrays = isWebGL2 ? gl : getExtension('OES_vertex_array_object'),
    instancing = isWebGL2 ? gl : getExtension('ANGLE_instanced_arrays');
  const [arraySuffix, instancingSuffix] = isWebGL2 ? ['', ''] : ['OES', 'ANGLE'],
    vertexArray = arrays[`createVertexArray${arraySuffix}`]();
  arrays[`bindVertexArray${arraySuffix}`](vertexArray);
  useProgram(extraProgram);
  createBuffer(gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(9, 0, 1, 2, 2, 1, 3));
  const instances = createBuffer(gl.ARRAY_BUFFER, createNoise(32));
  gl.vertexAttribPointer(3, 3, gl.UNSIGNED_BYTE, true, 8, 4);
  gl.enableVertexAttribArray(3);
  instancing[`vertexAttribDivisor${instancingSuffix}`](3, 1);
  arrays[`bindVertexArray${arraySuffix}`](null);
  gl.deleteBuffer(instances);
  return () => {
    gl.useProgram(extraProgram);
    arrays[`bindVertexArray${arraySuffix}`](vertexArray);
    instancing[`drawElementsInstanced${instancingSuffix}`](gl.TRIANGLES, 6, gl.UNSIGNED_SHORT, 2, 4);
    arrays[`bindVertexArray${arraySuffix}`](null);
  };
});

addCase('constant attributes, and a buffer that changes between draws', () => {
  const positions = createBuffer(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 1, -1, 0, 1), gl.DYNAMIC_DRAW);
  return () => {
    useProgram(extraProgram, positions);
    gl.vertexAttrib3f(3, 0.2, 0.9, 0.5);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    // WebGL 1 ignores the offset and the length.
    gl.bufferSubData(gl.ARRAY_BUFFER, 16, Float32Array.of(1, 2), 1, 1);
    gl.vertexAttrib3f(3, 0.7, 0.2, 0.9);
    gl.drawArrays(gl.POINTS, 0, 3);
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 1, -1, 0, 1), gl.DYNAMIC_DRAW);
  };
});

addCase('multi-draw', () => {
  const extension = getExtension('WEBGL_multi_draw');
  const program = createProgram(
    'precision highp float; varying float id; void main() { gl_FragColor = vec4(id, 1. - id, 0., 1.); }',
    `#extension GL_ANGLE_multi_draw : require\nattribute vec2 position; varying float id;
    void main() { id = float(gl_DrawID) / 2.; gl_Position = vec4(position * (1. - id * .7), 0., 1.); }`,
  );
  const indices = createBuffer(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2, 3, 1, 0));
  return () => {
    useProgram(program);
    extension.multiDrawArraysWEBGL(gl.TRIANGLES, [7, 0, 1], 1, [3, 3], 0, 2);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    extension.multiDrawElementsInstancedWEBGL(
      gl.TRIANGLES,
      [0, 3, 3],
      0,
      gl.UNSIGNED_BYTE,
      [0, 0, 3],
      0,
      [1, 0, 2],
      0,
      3,
    );
  };
});

addCase('calls that fail', () => () => {
  drawQuad(gradientProgram);
  gl.depthFunc(gl.RGBA);
  gl.drawArrays(gl.TRIANGLES, 0, -3);
  drawQuad(gradientProgram);
  const errors = [gl.getError(), gl.getError()].sort().join();
  if (errors !== [gl.INVALID_ENUM, gl.INVALID_VALUE].join())
    failures.add(`the page got the errors ${errors}`);
});

addCase(
  'target that accumulates over frames',
  () => {
    const target = createTarget(),
      program = createProgram(`${HEAD_100} void main() { gl_FragColor = vec4(uv, 1., 1.) * .2; }`);
    return frame => {
      bindTarget(target);
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.ONE, gl.CONSTANT_COLOR);
      gl.blendColor(0.9, 0.5, frame % 2, 0.5);
      drawQuad(program);
      gl.disable(gl.BLEND);
      showTexture(target.texture);
    };
  },
  true,
);

addCase('opaque draw that covers part of an old target', () => {
  const target = createTarget(),
    program = createProgram(
      `${HEAD_100} void main() { if (uv.x > .9 && uv.y > .9) discard; gl_FragColor = vec4(1.); }`,
    );
  drawQuad(gradientProgram);
  return () => {
    bindTarget(target);
    drawQuad(program);
    showTexture(target.texture);
  };
});

addCase('scissored clear of an old target', () => {
  const target = createTarget();
  drawQuad(gradientProgram);
  return () => {
    bindTarget(target);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(0, 0, TILE_SIZE, TILE_SIZE - 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.disable(gl.SCISSOR_TEST);
    showTexture(target.texture);
  };
});

addCase('stencil values from an earlier frame', () => {
  const target = createTarget(),
    program = createProgram(`${HEAD_100} void main() { if (uv.x < uv.y) discard; }`);
  attachRenderbuffer(gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH_STENCIL);
  gl.enable(gl.STENCIL_TEST);
  gl.stencilFunc(gl.ALWAYS, 0xa5, 0xff);
  gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
  gl.colorMask(false, false, false, false);
  drawQuad(program);
  gl.colorMask(true, true, true, true);
  gl.disable(gl.STENCIL_TEST);
  return () => {
    bindTarget(target);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.EQUAL, 0xa5, 0xff);
    drawQuad(gradientProgram);
    gl.disable(gl.STENCIL_TEST);
    showTexture(target.texture);
  };
});

const slopeProgram = createProgram(
  `${HEAD_100} void main() { gl_FragColor = vec4(uv, 1., 1.); }`,
  VERTEX_100.replace('0., 1.', 'position.x * .9, 1.'),
);

function drawSlope() {
  gl.enable(gl.DEPTH_TEST);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  drawQuad(slopeProgram);
  gl.disable(gl.DEPTH_TEST);
}

// Returns a depth texture that was drawn at load time.
function createDepthTexture() {
  if (!isWebGL2) getExtension('WEBGL_depth_texture');
  createTarget();
  const texture = createTexture();
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    isWebGL2 ? gl.DEPTH_COMPONENT24 : gl.DEPTH_COMPONENT,
    TILE_SIZE,
    TILE_SIZE,
    0,
    gl.DEPTH_COMPONENT,
    gl.UNSIGNED_INT,
    null,
  );
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  drawSlope();
  return texture;
}

addCase('depth texture from an earlier frame', () => {
  const texture = createDepthTexture();
  const program = createProgram(
    `${HEAD_100} uniform highp sampler2D source; void main() { gl_FragColor = vec4(fract(texture2D(source, uv).rrr * 37.), 1.); }`,
  );
  return () => showTexture(texture, program);
});

addCase('depth test on the canvas, which the browser clears', () => () => {
  gl.enable(gl.DEPTH_TEST);
  drawQuad(gradientProgram);
  drawQuad(slopeProgram);
  gl.disable(gl.DEPTH_TEST);
});

addCase('multiple render targets', () => {
  const extension = isWebGL2 ? undefined : getExtension('WEBGL_draw_buffers'),
    second = createTarget().texture,
    target = createTarget();
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + 1, gl.TEXTURE_2D, second, 0);
  (extension?.drawBuffersWEBGL.bind(extension) ?? gl.drawBuffers.bind(gl))([
    gl.COLOR_ATTACHMENT0,
    gl.COLOR_ATTACHMENT0 + 1,
  ]);
  const body = 'void main() { gl_FragData[0] = vec4(1.); gl_FragData[1] = uv.yxxy; }';
  const program = createProgram(
    isWebGL2
      ? `${HEAD_300} out vec4 colors[2]; ${body.replaceAll('gl_FragData', 'colors')}`
      : `#extension GL_EXT_draw_buffers : require\n${HEAD_100} ${body}`,
  );
  return () => {
    bindTarget(target);
    drawQuad(program);
    showTexture(second);
  };
});

addCase('mip levels generated from a target', () => {
  const target = createTarget(),
    program = createProgram(
      `${HEAD_100} uniform sampler2D source; void main() { gl_FragColor = texture2D(source, uv, 2.); }`,
    );
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  return () => {
    bindTarget(target);
    drawQuad(gradientProgram);
    gl.bindTexture(gl.TEXTURE_2D, target.texture);
    gl.generateMipmap(gl.TEXTURE_2D);
    showTexture(target.texture, program);
  };
});

addCase('copies from the canvas', () => {
  const texture = createTexture();
  return () => {
    drawQuad(gradientProgram);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGB, ...tileOrigin, TILE_SIZE, TILE_SIZE, 0);
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 9, 2, ...tileOrigin, 4, 4);
    showTexture(texture);
  };
});

addCase('array indices out of bounds', () => {
  const program = createProgram(
    'precision highp float; varying vec4 tint; void main() { gl_FragColor = tint; }',
    `attribute vec2 position; uniform vec4 before, tints[2], after; varying vec4 tint; void main() {
    tint = tints[int(position.x * 2.)] + before * after; gl_Position = vec4(position, 0., 1.); }`,
  );
  gl.useProgram(program);
  gl.uniform4fv(gl.getUniformLocation(program, 'tints'), [1, 0, 0, 1, 0, 1, 0, 1]);
  return () => drawQuad(program);
});

if (!isWebGL2) {
  addCase('shader extensions', () => {
    getExtension('OES_standard_derivatives');
    const program = createProgram(`${HEAD_100}
      float wave(float x) { return sin(x * 9.); }
      #extension GL_OES_standard_derivatives : enable
      #ifdef GL_EXT_frag_depth
      #error The page has not enabled this extension.
      #endif
      void main() { gl_FragColor = vec4(fwidth(wave(uv.x)), GL_OES_standard_derivatives, 0., 1.); }`);
    return () => drawQuad(program);
  });
}
