// Runs gemcube's own passes on one scene with its material overrides: the G-buffer, and then the shading.

import { cubeTexture, drawInto, imageTexture, table, texture } from './gl.js';
import { scaled, times, transposed } from './matrix.js';
import { SURFACE_LENGTH } from './overrides.js';

const PLACEMENT_LENGTH = 12;

/** @typedef {import('./files.js').Cubemap} Cubemap */
/** @typedef {import('./files.js').Light & {cubemap: Cubemap}} Light */
/** @typedef {{rows: Float32Array, probes: Uint32Array, layers: {size: number, texels: Uint8Array}}} Surroundings */
/**
 * @typedef {object} Loaded
 * @property {import('./files.js').Mesh[]} meshes
 * @property {{programs: Record<string, string[]>, shadings: {can: string[], program: string[]}[], renamed?: Record<string, string>}} shaders
 * @property {Map<string, ImageBitmap>} images
 * @property {Light} light
 * @property {Light} metalLight
 * @property {Surroundings} [surroundings] Until these have loaded, secondary rays see only the environment.
 */

export class Passes {
  /**
   * @param {import('./gpu.js').Gpu} gpu
   * @param {import('./overrides.js').MaterialOverrides} overrides
   * @param {Loaded} loaded
   */
  constructor(gpu, overrides, loaded) {
    const { stage } = overrides;
    const { programs, shadings, renamed } = loaded.shaders;
    const program = (/** @type {string[]} */ sources) => gpu.program(sources, renamed);
    const image = (/** @type {string | null | undefined} */ file, isData = false) =>
      gpu.keep(this, `${file} ${isData}`, () => imageTexture(gpu.gl, loaded.images.get(file ?? ''), isData));
    this.gpu = gpu;
    this.stage = stage;
    this.lights = [loaded.light, loaded.metalLight];
    this.isWhole = Boolean(loaded.surroundings);
    this.stoneCount = overrides.stoneCount;
    this.shading = program(overrides.suitable(shadings).program);
    const postPrograms = ['highlights', 'blur', 'picture', ...(stage.post.glints > 0 ? ['glints'] : [])];
    this.postPrograms = Object.fromEntries(postPrograms.map((name) => [name, program(programs[name])]));
    this.backdrop = image(stage.backdrop);
    this.tables = this.#tables(overrides, loaded);

    const placements = gpu.keep(this, stage.instances.placements, () => buffer(gpu.gl, stage.instances.placements));
    const surfaces = gpu.keep(this, overrides.surfaces, () => buffer(gpu.gl, overrides.surfaces));
    const runs = stage.draws.flatMap((draw) => runsOf(draw, overrides)).map((run) => ({
      ...run,
      indexCount: loaded.meshes[run.mesh].indices.length,
      vertices: gpu.keep(this, run, () => this.#vertexArray(run, loaded.meshes[run.mesh], placements.buffer, surfaces.buffer)),
      uniforms: {
        first_instance: run.first,
        colour_texels: image(run.texture),
        detail: run.detail,
        ...Object.fromEntries(['normal', 'finish', 'occlusion'].map((map, i) => [`${map}_texels`, image(run.maps?.[i], true)])),
      },
    }));
    const mirrored = programs.stoneInGround ? runs.filter((run) => !run.isBackdrop) : [];
    this.draws = [
      ...runs.map((run) => ({ ...run, program: program(programs[run.kind]) })),
      ...mirrored.map((run) => ({ ...run, isMirrored: !run.isMirrored, program: program(programs[`${run.kind}InGround`]) })),
    ];
    const all = [this.shading, ...Object.values(this.postPrograms), ...this.draws.map((draw) => draw.program)];
    this.compiled = Promise.all(all.map(({ compiled }) => compiled));
  }

  free() {
    this.gpu.release(this);
  }

  /** @param {import('./overrides.js').MaterialOverrides} overrides @param {Loaded} loaded */
  #tables(overrides, { light, metalLight, surroundings }) {
    const { gpu, stage } = this;
    const { gl } = gpu;
    /** @type {(data: unknown, tables: () => Float32Array[] | Uint32Array[], channels?: number) => import('./gl.js').Texture} */
    const kept = (data, tables, channels) => gpu.keep(this, data, () => table(gl, stage.tableWidth, tables(), channels));
    for (let stone = 0; stone < overrides.stoneCount; stone++) overrides.stone(stone, 'haze_light').set(light.mean);
    const shadow = stage.shadow ?? { size: 1, texels: new Uint8Array(1) };
    const layers = surroundings?.layers.texels.length ? surroundings.layers : { size: 1, texels: new Uint8Array(4).fill(255) };
    const layerCount = layers.texels.length / (4 * layers.size ** 2);
    return {
      rows: kept(surroundings?.rows ?? stage.rows, () => [stage.rows, surroundings?.rows ?? new Float32Array()]),
      cells: kept(stage.cells, () => [stage.cells], 1),
      probes: kept(surroundings?.probes, () => [surroundings?.probes ?? new Uint32Array()]),
      records: kept({}, () => [overrides.stones]),
      piece_rows: kept({}, () => [overrides.pieceRows()]),
      environment_texels: gpu.keep(this, light.cubemap, () => cubeTexture(gl, light.cubemap)),
      metal_environment_texels: gpu.keep(this, metalLight.cubemap, () => cubeTexture(gl, metalLight.cubemap)),
      shadow_texels: gpu.keep(this, shadow, () =>
        texture(gl, gl.TEXTURE_2D, gl.LINEAR, () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, shadow.size, shadow.size, 0, gl.RED, gl.UNSIGNED_BYTE, shadow.texels)),
      ),
      prop_colours: gpu.keep(this, layers, () =>
        texture(gl, gl.TEXTURE_2D_ARRAY, gl.LINEAR, () =>
          gl.texImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.SRGB8_ALPHA8, layers.size, layers.size, layerCount, 0, gl.RGBA, gl.UNSIGNED_BYTE, layers.texels),
        ),
      ),
    };
  }

  /**
   * A vertex array with the attributes of `raster.wgsl`.
   * @param {{first: number}} run
   * @param {import('./files.js').Mesh} mesh
   * @param {WebGLBuffer} placements
   * @param {WebGLBuffer} surfaces
   */
  #vertexArray({ first }, mesh, placements, surfaces) {
    const { gl } = this.gpu;
    const vertices = gl.createVertexArray();
    gl.bindVertexArray(vertices);
    const upload = (/** @type {ArrayBufferView} */ data, /** @type {number} */ kind = gl.ARRAY_BUFFER) =>
      gl.bindBuffer(kind, this.gpu.keep(this, data, () => buffer(gl, data, kind)).buffer);
    upload(mesh.indices, gl.ELEMENT_ARRAY_BUFFER);
    [mesh.positions, mesh.normals, mesh.uvs].forEach((data, location) => {
      if (!data) return;
      upload(data);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, data === mesh.uvs ? 2 : 3, gl.FLOAT, false, 0, 0);
    });
    /** @type {(records: WebGLBuffer, length: number, firstRecord: number, firstLocation: number) => void} */
    const perInstance = (records, length, firstRecord, firstLocation) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, records);
      for (let row = 0; 4 * row < length; row++) {
        gl.enableVertexAttribArray(firstLocation + row);
        gl.vertexAttribPointer(firstLocation + row, 4, gl.FLOAT, false, 4 * length, 4 * (firstRecord * length + 4 * row));
        gl.vertexAttribDivisor(firstLocation + row, 1);
      }
    };
    perInstance(placements, PLACEMENT_LENGTH, first, 3);
    if (first >= this.stoneCount) perInstance(surfaces, SURFACE_LENGTH, first - this.stoneCount, 6);
    gl.bindVertexArray(null);
    return { vertices, free: () => gl.deleteVertexArray(vertices) };
  }

  /**
   * Adds a sample to the film. Sample 0 overwrites the film.
   * @param {import('./film.js').Film} film
   * @param {import('./camera.js').Camera} camera
   * @param {number} sample
   */
  addSample(film, camera, sample) {
    const { gl } = this.gpu;
    const view = this.#view(camera.view(film.size, sample), sample);
    drawInto(gl, film.gbuffer);
    gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0]);
    gl.clearBufferfv(gl.DEPTH, 0, [0]);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.GREATER);
    let current;
    for (const { program, uniforms, kind, isMirrored, vertices, indexCount, count } of this.draws) {
      program.use(program === current ? uniforms : { view, ...uniforms });
      current = program;
      if (kind === 'stone') gl.enable(gl.CULL_FACE);
      // The picture is drawn upside down, which flips the winding once more.
      gl.frontFace(isMirrored ? gl.CCW : gl.CW);
      gl.bindVertexArray(vertices.vertices);
      gl.drawElementsInstanced(gl.TRIANGLES, indexCount, gl.UNSIGNED_INT, 0, count);
      gl.disable(gl.CULL_FACE);
    }
    gl.bindVertexArray(null);
    gl.disable(gl.DEPTH_TEST);

    drawInto(gl, film.means);
    if (sample > 0) gl.enable(gl.BLEND);
    gl.blendColor(0, 0, 0, 1 / (sample + 1));
    gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
    const record = this.stage.piece?.record;
    this.shading.use({ ...this.tables, view, backdrop_texels: this.backdrop, gbuffer: film.gbuffer, piece: this.isWhole ? record : { ...record, probe_steps: 0 } });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.disable(gl.BLEND);
  }

  /** @param {ReturnType<import('./camera.js').Camera['view']>} cameraView @param {number} sample */
  #view(cameraView, sample) {
    const { view, wholeView, indexShifts } = this.stage;
    const [light, metalLight] = this.lights;
    const turned = (/** @type {Light} */ { followsCamera }, /** @type {number[][]} */ fromWorld) =>
      followsCamera ? transposed(cameraView.world_from_camera).map((column) => times(fromWorld, column)) : fromWorld;
    return {
      ...view,
      ...cameraView,
      ...(this.isWhole && wholeView),
      environment_from_world: turned(light, view.environment_from_world),
      metal_environment_from_world: turned(metalLight, view.metal_environment_from_world),
      environment_scale: scaled(view.environment_scale, light.scale),
      index_shifts: indexShifts[sample],
    };
  }

  /** @param {import('./film.js').Film} film */
  postProcess(film) {
    film.postProcess(this.postPrograms, this.stage.post, this.backdrop);
  }
}

/** @type {(gl: import('./gl.js').GL, data: ArrayBufferView, kind?: number) => {buffer: WebGLBuffer, free(): void}} */
function buffer(gl, data, kind = gl.ARRAY_BUFFER) {
  const made = gl.createBuffer();
  gl.bindBuffer(kind, made);
  gl.bufferData(kind, data, gl.STATIC_DRAW);
  return { buffer: made, free: () => gl.deleteBuffer(made) };
}

/**
 * A draw, split where a choice has given its instances other textures or another shader.
 * @param {import('./files.js').Draw} draw
 * @param {import('./overrides.js').MaterialOverrides} overrides
 */
function runsOf(draw, overrides) {
  if (draw.first < overrides.stoneCount) return [{ ...draw, kind: 'stone' }];
  /** @type {(import('./files.js').Draw & {kind: string})[]} */
  const runs = [];
  for (let first = draw.first; first < draw.first + draw.count; first++) {
    const prop = first - overrides.stoneCount;
    const texture = overrides.untextured.has(prop) ? null : draw.texture;
    const hasDetail = draw.detail && !overrides.untextured.has(prop) && !overrides.unmapped.has(prop);
    const kind = hasDetail ? 'detailed' : draw.isSeeThrough || overrides.hasPattern(prop) ? 'varied' : 'plain';
    const last = runs.at(-1);
    if (last?.kind === kind && last.texture === texture) last.count++;
    else runs.push({ ...draw, first, count: 1, kind, texture });
  }
  return runs;
}
