// Short ways to make WebGL 2's programs, textures and targets.

/** @typedef {WebGL2RenderingContext} GL */
/** @typedef {{kind: number, texture: WebGLTexture}} Texture */
/** @typedef {Texture & {framebuffer: WebGLFramebuffer, size: number[]}} Target */

const SHARED = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
const bool isOrthographic = false;
`;
const VERTEX = `#define USE_INSTANCING
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in mat4 instanceMatrix;
uniform mat4 projectionMatrix;
const mat4 modelMatrix = mat4(1.0);
`;
const FRAGMENT = `out vec4 fragment_colour;
#define gl_FragColor fragment_colour
`;

/** One triangle that covers the target, at the far plane. */
export const FULLSCREEN = 'void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 1, 1); }';

export class Program {
  /** @param {GL} gl @param {string} vertex @param {string} fragment */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    // The includes are three.js's fog, depth and tone mapping. The page has the darkroom for that.
    const sources = [VERTEX + vertex, FRAGMENT + fragment].map((source) => SHARED + source.replace(/#include <\w+>/g, ''));
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage, i) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error([...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(this.program)].join('\n'));
    }
    let units = 0;
    this.uniforms = Array.from({ length: gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS) }, (_, number) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.program, number));
      const isSampler = [gl.SAMPLER_2D, gl.SAMPLER_CUBE, gl.UNSIGNED_INT_SAMPLER_2D].some((kind) => kind === type);
      const path = name.replace(/\[0\]$/, '').split(/[.[\]]+/);
      return { path, type, location: gl.getUniformLocation(this.program, name), unit: isSampler ? units++ : -1 };
    });
  }

  /** Makes it current, and sets the uniforms that are given. A struct is an object. @param {Record<string, any>} values */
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

/**
 * @param {GL} gl
 * @param {number} kind
 * @param {number} filter
 * @param {() => void} upload Fills the bound texture.
 * @returns {Texture}
 */
export function texture(gl, kind, filter, upload) {
  const made = gl.createTexture();
  gl.bindTexture(kind, made);
  gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, filter === gl.NEAREST ? gl.NEAREST : gl.LINEAR);
  [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T].forEach((axis) => gl.texParameteri(kind, axis, gl.CLAMP_TO_EDGE));
  upload();
  if (filter === gl.LINEAR_MIPMAP_LINEAR) gl.generateMipmap(kind);
  return { kind, texture: made };
}

/** @type {(gl: GL, cubemap: import('./kit.js').Cubemap, filter: number) => Texture} */
export const cubeTexture = (gl, { size, faces }, filter) =>
  texture(gl, gl.TEXTURE_CUBE_MAP, filter, () =>
    faces.forEach((texels, face) =>
      gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.RGBA16F, size, size, 0, gl.RGBA, gl.HALF_FLOAT, texels),
    ),
  );

/** A half-float texture to draw into. @type {(gl: GL, size: number[]) => Target} */
export function target(gl, size) {
  const colour = texture(gl, gl.TEXTURE_2D, gl.LINEAR, () => gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA16F, size[0], size[1]));
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, colour.texture, 0);
  return { ...colour, framebuffer, size };
}

/** @type {(gl: GL, target: Target) => void} */
export function deleteTarget(gl, { framebuffer, texture }) {
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
}

/** @type {(gl: GL, target: {framebuffer: WebGLFramebuffer | null, size: number[]}) => void} */
export function drawInto(gl, { framebuffer, size }) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.viewport(0, 0, size[0], size[1]);
}
