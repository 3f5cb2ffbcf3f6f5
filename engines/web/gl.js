// Helpers that create WebGL 2's programs, textures and render targets.

import { facesOf, inRows, pause } from './files.js';

/** @typedef {WebGL2RenderingContext} GL */
/** @typedef {{kind: number, texture: WebGLTexture, free(): void}} Texture */
/** @typedef {Texture & {framebuffer: WebGLFramebuffer, size: number[]}} Target */

/**
 * @typedef {object} Naming
 * @property {string} prefix That of a texture's name.
 * @property {string} separator The shaders' structs are split into variables, and this lies between a record's name and its field's.
 * @property {Record<string, string>} [renamed] Maps an older folder's names of uniforms and fields to the current ones.
 */

export class Program {
  isReady = false;

  /**
   * Starts to compile.
   * @param {GL} gl
   * @param {string[]} sources The vertex and the fragment shader.
   * @param {Naming} naming
   */
  constructor(gl, sources, naming) {
    this.gl = gl;
    this.program = gl.createProgram();
    this.shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage, i) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    });
    gl.linkProgram(this.program);
    /** @type {{path: string[], type: number, location: WebGLUniformLocation | null, unit: number}[]} */
    this.uniforms = [];
    this.compiled = this.#finish(naming);
  }

  /** @param {Naming} naming */
  async #finish({ prefix, separator, renamed = {} }) {
    const { gl, program } = this;
    const parallel = gl.getExtension('KHR_parallel_shader_compile');
    // Querying the link status would block the page until the driver is done.
    await finished(gl);
    while (parallel && !gl.isContextLost() && !gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR)) await pause(10);
    if (gl.isContextLost()) return;
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error([...this.shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)].join('\n'));
    }
    let units = 0;
    this.uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, number) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, number));
      const isSampler = [gl.SAMPLER_2D, gl.SAMPLER_2D_ARRAY, gl.SAMPLER_CUBE, gl.UNSIGNED_INT_SAMPLER_2D].some((kind) => kind === type);
      const path = name.slice(name.startsWith(prefix) ? prefix.length : 0).split(separator).map((step) => renamed[step] ?? step);
      return { path, type, location: gl.getUniformLocation(program, name), unit: isSampler ? units++ : -1 };
    });
    this.isReady = true;
  }

  /**
   * Binds the program, and sets the given uniforms. A struct is given as an object.
   * @param {Record<string, any>} values
   */
  use(values) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const { path, type, location, unit } of this.uniforms) {
      const value = path.reduce((inner, step) => inner?.[step], /** @type {any} */ (values));
      if (value === undefined) continue;
      if (unit < 0) {
        setNumbers(gl, type, location, [value].flat(3));
        continue;
      }
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(value.kind, value.texture);
      gl.uniform1i(location, unit);
    }
  }
}

/** @type {(gl: GL, type: number, location: WebGLUniformLocation | null, numbers: number[]) => void} */
function setNumbers(gl, type, location, numbers) {
  switch (type) {
    case gl.FLOAT: return gl.uniform1fv(location, numbers);
    case gl.FLOAT_VEC2: return gl.uniform2fv(location, numbers);
    case gl.FLOAT_VEC3: return gl.uniform3fv(location, numbers);
    case gl.FLOAT_VEC4: return gl.uniform4fv(location, numbers);
    case gl.FLOAT_MAT3: return gl.uniformMatrix3fv(location, false, numbers);
    case gl.FLOAT_MAT4: return gl.uniformMatrix4fv(location, false, numbers);
    case gl.INT: return gl.uniform1iv(location, numbers);
    case gl.UNSIGNED_INT: return gl.uniform1uiv(location, numbers);
    case gl.UNSIGNED_INT_VEC2: return gl.uniform2uiv(location, numbers);
    default: throw new Error(`a uniform has the unknown type ${type}`);
  }
}

/** Waits for all submitted GPU work, without blocking the page. @param {GL} gl */
export async function finished(gl) {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  do await pause();
  while (fence && !gl.isContextLost() && gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED);
  if (!gl.isContextLost()) gl.deleteSync(fence);
}

/** @type {(gl: GL, kind: number, filter: number, upload: () => void) => Texture} */
export function texture(gl, kind, filter, upload) {
  const made = gl.createTexture();
  gl.bindTexture(kind, made);
  gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, filter === gl.NEAREST ? gl.NEAREST : gl.LINEAR);
  [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T].forEach((axis) => gl.texParameteri(kind, axis, gl.CLAMP_TO_EDGE));
  upload();
  if (filter === gl.LINEAR_MIPMAP_LINEAR) gl.generateMipmap(kind);
  return { kind, texture: made, free: () => gl.deleteTexture(made) };
}

/**
 * A data texture that holds long arrays end to end.
 * @type {(gl: GL, width: number, tables: Float32Array[] | Uint32Array[], channels?: number) => Texture}
 */
export function table(gl, width, tables, channels = 4) {
  const { texels, height } = inRows(/** @type {Float32Array[]} */ (tables), channels * width);
  const integers = channels === 4 ? [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT] : [gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT];
  const [stored, format, type] = texels instanceof Float32Array ? [gl.RGBA32F, gl.RGBA, gl.FLOAT] : integers;
  return texture(gl, gl.TEXTURE_2D, gl.NEAREST, () => gl.texImage2D(gl.TEXTURE_2D, 0, stored, width, height, 0, format, type, texels));
}

/** @type {(gl: GL, cubemap: import('./files.js').Cubemap) => Texture} */
export const cubeTexture = (gl, cubemap) =>
  texture(gl, gl.TEXTURE_CUBE_MAP, gl.LINEAR_MIPMAP_LINEAR, () =>
    facesOf(cubemap).forEach((texels, face) =>
      gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.RGBA16F, cubemap.size, cubemap.size, 0, gl.RGBA, gl.HALF_FLOAT, texels),
    ),
  );

/**
 * A repeating, mipmapped texture, or plain white if there is no image.
 * @type {(gl: GL, image?: ImageBitmap, isData?: boolean) => Texture}
 */
export const imageTexture = (gl, image, isData) =>
  texture(gl, gl.TEXTURE_2D, gl.LINEAR_MIPMAP_LINEAR, () => {
    [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T].forEach((axis) => gl.texParameteri(gl.TEXTURE_2D, axis, gl.REPEAT));
    const source = image ?? new ImageData(new Uint8ClampedArray(4).fill(255), 1);
    gl.texImage2D(gl.TEXTURE_2D, 0, isData ? gl.RGBA8 : gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, source);
  });

/** Textures that one pass draws into together. @param {GL} gl @param {number[]} size @param {number[]} formats */
export function targets(gl, size, formats) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const attachments = formats.map((_, number) => gl.COLOR_ATTACHMENT0 + number);
  const textures = formats.map((format, number) => {
    const filter = format === gl.RGBA16F ? gl.LINEAR : gl.NEAREST;
    const made = texture(gl, gl.TEXTURE_2D, filter, () => gl.texStorage2D(gl.TEXTURE_2D, 1, format, size[0], size[1]));
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachments[number], gl.TEXTURE_2D, made.texture, 0);
    return made;
  });
  gl.drawBuffers(attachments);
  return { textures, framebuffer, size, free: () => (gl.deleteFramebuffer(framebuffer), textures.forEach((own) => own.free())) };
}

/** A texture to draw into. @type {(gl: GL, size: number[], format?: number) => Target} */
export function target(gl, size, format = gl.RGBA16F) {
  const { textures, ...rest } = targets(gl, size, [format]);
  return { ...textures[0], ...rest };
}

/** Mixes what `draw` draws into the target, with this weight. @type {(gl: GL, weight: number, draw: () => void) => void} */
export function inRunningMean(gl, weight, draw) {
  gl.enable(gl.BLEND);
  gl.blendColor(0, 0, 0, weight);
  gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
  draw();
  gl.disable(gl.BLEND);
}

/** @type {(gl: GL, target: {framebuffer: WebGLFramebuffer | null, size: number[]}) => void} */
export function drawInto(gl, { framebuffer, size }) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.viewport(0, 0, size[0], size[1]);
}
