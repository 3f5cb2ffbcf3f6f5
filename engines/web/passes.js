// Runs gemcube's own passes on one scene with its material overrides: the G-buffer, and then the baked shading.

import { cubeTexture, drawInto, imageTexture, inRunningMean, table, texture } from './gl.js';
import { scaled, times, transposed } from './matrix.js';
import { Probes } from './probes.js';

/** @typedef {import('./loader.js').Loaded} Loaded */
/** @typedef {import('./film.js').Film} Film */
/** @typedef {import('./camera.js').Camera} Camera */

export class Passes {
  /** @type {Probes | undefined} */
  #probes;
  /** @type {unknown} */
  #probesError;

  /** @param {import('./gpu.js').Gpu} gpu @param {import('./loader.js').Scene} scene */
  constructor(gpu, scene) {
    const [{ overrides, loaded }, { stage }] = [scene, scene.overrides];
    const [{ programs, shadings }, { surroundings }] = [loaded.shaders, loaded];
    this.gpu = gpu;
    this.scene = scene;
    this.overrides = overrides;
    this.stage = stage;
    this.loaded = loaded;
    this.lights = loaded.lights;
    this.piece = { ...stage.piece?.record, ...surroundings?.tree?.record };
    this.hasPaths = loaded.isComplete && Boolean(surroundings?.tracers);
    this.shading = this.program(overrides.suitable(shadings).program);
    const postPrograms = ['highlights', 'blur', 'picture', ...(stage.post.glints > 0 ? ['glints'] : [])];
    this.postPrograms = Object.fromEntries(postPrograms.map((name) => [name, this.program(programs[name])]));
    this.backdrop = this.#image(stage.backdrop);
    this.tables = this.#tables(loaded);

    const runs = [...this.#modelRuns(), ...this.#inscriptionRuns()];
    const mirrored = programs.stoneInGround ? runs.filter((run) => !run.isBackdrop) : [];
    this.draws = [
      ...runs.map((run) => ({ ...run, program: this.program(programs[run.kind]) })),
      ...mirrored.map((run) => ({ ...run, isMirrored: !run.isMirrored, program: this.program(programs[`${run.kind}InGround`]) })),
    ];
    const all = [this.shading, ...Object.values(this.postPrograms), ...this.draws.map((draw) => draw.program)];
    this.compiled = Promise.all(all.map(({ compiled }) => compiled));
    if (!surroundings?.bakeProbes) return;
    const baker = this.program(surroundings.bakeProbes);
    baker.compiled.catch((error) => (this.#probesError = error));
    this.#probes = gpu.keep(this, surroundings, () => new Probes(gpu.gl, baker, stage.tableWidth, stage.piece?.probeTexels ?? 0));
  }

  free() {
    this.gpu.release(this);
  }

  /** @param {string[]} sources */
  program(sources) {
    return this.gpu.program(sources, this.loaded.shaders.naming);
  }

  /** False while probes are still to be baked. A driver that cannot compile their baker draws without them. */
  get isSettled() {
    return !this.#probes || this.#probes.isBaked || Boolean(this.#probesError);
  }

  get canBakeProbes() {
    return !this.isSettled && Boolean(this.#probes?.program.isReady);
  }

  async bakeSomeProbes() {
    await this.#probes?.bakeSome({ ...this.tables, view: this.stage.view, piece: this.piece });
  }

  /** @param {string | null | undefined} file */
  #image(file, isData = false) {
    return this.gpu.keep(this, `${file} ${isData}`, () => imageTexture(this.gpu.gl, this.loaded.images.get(file ?? ''), isData));
  }

  #modelRuns() {
    const [{ overrides, loaded }, { draws, instances }] = [this, this.stage];
    return draws.flatMap((draw) => runsOf(draw, overrides)).map((run) => ({
      ...run,
      vertices: this.#vertexArray(loaded.meshes[run.mesh], [instances.placements, run.first], [overrides.surfaces, run.first - overrides.stoneCount]),
      uniforms: {
        first_instance: run.first,
        colour_texels: this.#image(run.texture),
        detail: run.detail,
        ...Object.fromEntries(['normal', 'finish', 'occlusion'].map((map, i) => [`${map}_texels`, this.#image(run.maps?.[i], true)])),
      },
    }));
  }

  /** The engraving is one more prop, which is cut out where it has no ink. */
  #inscriptionRuns() {
    const [{ inscription }, { blank }, { gl }] = [this.loaded, this.stage, this.gpu];
    if (!inscription || !blank) return [];
    // Mipmaps would thin the strokes until the cut-out dropped them.
    const ink = this.gpu.keep(this, inscription, () => texture(gl, gl.TEXTURE_2D, gl.LINEAR, () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, inscription.ink)));
    const [vertices, uniforms] = [this.#vertexArray(inscription.mesh, [blank.placement, 0], [blank.surface, 0]), { first_instance: this.overrides.stoneCount, colour_texels: ink }];
    return [{ kind: 'varied', count: 1, isMirrored: false, isBackdrop: false, vertices, uniforms }];
  }

  /** @param {Loaded} loaded */
  #tables({ lights: [light, metalLight], surroundings }) {
    const { gpu, stage, overrides } = this;
    const { gl } = gpu;
    /** @type {(data: unknown, tables: () => Float32Array[] | Uint32Array[], channels?: number) => import('./gl.js').Texture} */
    const kept = (data, tables, channels) => gpu.keep(this, data, () => table(gl, stage.tableWidth, tables(), channels));
    for (let stone = 0; stone < overrides.stoneCount; stone++) overrides.stone(stone, 'haze_light').set(light.mean);
    const shadow = stage.shadow ?? { size: 1, texels: new Uint8Array(1) };
    const layers = surroundings?.layers.texels.length ? surroundings.layers : { size: 1, texels: new Uint8Array(4).fill(255) };
    const layerCount = layers.texels.length / (4 * layers.size ** 2);
    const rows = [stage.rows, surroundings?.rows, surroundings?.tree?.rows].filter((own) => own !== undefined);
    return {
      rows: kept(rows.at(-1), () => rows),
      cells: kept(stage.cells, () => [stage.cells], 1),
      probes: kept(surroundings?.probes, () => [surroundings?.probes ?? new Uint32Array()]),
      records: kept({}, () => [overrides.stones]),
      piece_rows: kept({}, () => [overrides.pieceRows()]),
      environment_texels: gpu.keep(this, light.cubemap, () => cubeTexture(gl, light.cubemap)),
      metal_environment_texels: gpu.keep(this, metalLight.cubemap, () => cubeTexture(gl, metalLight.cubemap)),
      backdrop_texels: this.backdrop,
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
   * @param {import('./files.js').Mesh} mesh
   * @param {[records: Float32Array, first: number]} placements
   * @param {[records: Float32Array, first: number]} surfaces A stone's first is negative, since it has none.
   */
  #vertexArray(mesh, placements, surfaces) {
    const [{ gl }, { attributes, placementLength, surface }] = [this.gpu, this.stage.layout];
    const vertices = gl.createVertexArray();
    gl.bindVertexArray(vertices);
    const upload = (/** @type {ArrayBufferView} */ data, /** @type {number} */ kind = gl.ARRAY_BUFFER) =>
      gl.bindBuffer(kind, this.gpu.keep(this, data, () => buffer(gl, data, kind)).buffer);
    upload(mesh.indices, gl.ELEMENT_ARRAY_BUFFER);
    for (const [name, data] of Object.entries({ position: mesh.positions, normal: mesh.normals, uv: mesh.uvs })) {
      if (!data) continue;
      upload(data);
      gl.enableVertexAttribArray(attributes[name]);
      gl.vertexAttribPointer(attributes[name], name === 'uv' ? 2 : 3, gl.FLOAT, false, 0, 0);
    }
    /** @type {(records: [Float32Array, number], length: number, firstLocation: number) => void} */
    const perInstance = ([records, first], length, firstLocation) => {
      upload(records);
      for (let row = 0; 4 * row < length; row++) {
        gl.enableVertexAttribArray(firstLocation + row);
        gl.vertexAttribPointer(firstLocation + row, 4, gl.FLOAT, false, 4 * length, 4 * (first * length + 4 * row));
        gl.vertexAttribDivisor(firstLocation + row, 1);
      }
    };
    perInstance(placements, placementLength, attributes.world_from_mesh_x);
    if (surfaces[1] >= 0) perInstance(surfaces, surface.length, attributes.colour_and_roughness);
    gl.bindVertexArray(null);
    return this.gpu.keep(this, vertices, () => ({ vertices, indexCount: mesh.indices.length, free: () => gl.deleteVertexArray(vertices) }));
  }

  /**
   * Fills the film's G-buffer for one sample, and returns the uniforms that shade it.
   * @param {Film} film
   * @param {Camera} camera
   * @param {number} sample
   */
  rasterise(film, camera, sample) {
    const { gl } = this.gpu;
    const view = this.#view(camera.view(film.size, this.stage.samples[sample]), sample);
    drawInto(gl, film.gbuffer);
    gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0]);
    gl.clearBufferfv(gl.DEPTH, 0, [0]);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.GREATER);
    let current;
    for (const { program, uniforms, kind, isMirrored, vertices, count } of this.draws) {
      program.use(program === current ? uniforms : { view, ...uniforms });
      current = program;
      if (kind === 'stone') gl.enable(gl.CULL_FACE);
      // The picture is drawn upside down, which flips the winding once more.
      gl.frontFace(isMirrored ? gl.CCW : gl.CW);
      gl.bindVertexArray(vertices.vertices);
      gl.drawElementsInstanced(gl.TRIANGLES, vertices.indexCount, gl.UNSIGNED_INT, 0, count);
      gl.disable(gl.CULL_FACE);
    }
    gl.bindVertexArray(null);
    gl.disable(gl.DEPTH_TEST);
    return { ...this.tables, view, gbuffer: film.gbuffer, piece: this.piece };
  }

  /**
   * Adds a baked sample to the film. Sample 0 overwrites the film.
   * @param {Film} film
   * @param {Camera} camera
   * @param {number} sample
   */
  addSample(film, camera, sample) {
    const [{ gl }, uniforms] = [this.gpu, this.rasterise(film, camera, sample)];
    const isWhole = this.loaded.surroundings && (this.#probes?.isBaked ?? true);
    drawInto(gl, film.means);
    this.shading.use({ ...uniforms, ...(this.#probes && { probes: this.#probes.texture }), ...(!isWhole && { piece: { ...this.piece, probe_steps: 0 } }) });
    inRunningMean(gl, 1 / (sample + 1), () => gl.drawArrays(gl.TRIANGLES, 0, 3));
  }

  /** @param {ReturnType<Camera['view']>} cameraView @param {number} sample */
  #view(cameraView, sample) {
    const { view, wholeView, samples } = this.stage;
    const [light, metalLight] = this.lights;
    const turned = (/** @type {import('./files.js').Light} */ { followsCamera }, /** @type {number[][]} */ fromWorld) =>
      followsCamera ? transposed(cameraView.world_from_camera).map((column) => times(fromWorld, column)) : fromWorld;
    return {
      ...view,
      ...cameraView,
      ...(this.loaded.surroundings && wholeView),
      environment_from_world: turned(light, view.environment_from_world),
      metal_environment_from_world: turned(metalLight, view.metal_environment_from_world),
      environment_scale: scaled(view.environment_scale, light.scale),
      index_shifts: samples[sample].indexShifts,
      sample,
    };
  }

  /** @param {Film} film */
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
