// A stage's gems, metals and finishes, as currently chosen. A choice only copies numbers that the export precomputed.

/**
 * The floats in a prop's record: colour and roughness; metallic, alpha, cutoff and pattern; a finish's sphere and axis.
 */
export const SURFACE_LENGTH = 16;
const [ROUGHNESS, METALLIC, ALPHA, PATTERN] = [3, 4, 5, 7];
const OPAQUE = 1e9;

/**
 * @typedef {string | number | number[] | null} Parts A part's name or selector, or node indices. Null means every part
 * that the choice suits.
 */

/** Parses `#rrggbb` into linear RGB. @param {string} text */
export function linearColour(text) {
  if (!/^#[0-9a-f]{6}$/i.test(text)) throw new RangeError(`"${text}" is not a colour such as #ff88aa`);
  const encoded = [1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16) / 255);
  return encoded.map((part) => (part < 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
}

/**
 * Parses `ruby` or `centre=ruby, sides=diamond` into [part, name] pairs, with those for the whole piece first.
 * @type {(text: string | null) => [string | null, string][]}
 */
export const choicesIn = (text) =>
  (text ?? '').split(',').filter((item) => item.trim()).map((item) => {
    const at = item.lastIndexOf('=');
    return /** @type {[string | null, string]} */ ([at < 0 ? null : item.slice(0, at).trim(), item.slice(at + 1).trim()]);
  }).sort((a, b) => Number(a[0] !== null) - Number(b[0] !== null));

export class MaterialOverrides {
  /** @param {import('./files.js').Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.stoneCount = stage.stones.numbers.length / stage.stones.length;
    this.stones = stage.stones.numbers.slice();
    this.surfaces = stage.instances.surfaces.slice();
    /** The props whose base colour texture is overridden, and those whose other maps are. */
    this.untextured = /** @type {Set<number>} */ (new Set());
    this.unmapped = /** @type {Set<number>} */ (new Set());
  }

  /** A stone's whole record, or one field of it. @param {number} stone @param {string} [field] */
  stone(stone, field, length = 3) {
    const { length: whole, places } = this.stage.stones;
    const start = stone * whole + (field ? places[field] : 0);
    // An older folder's record lacks the newer fields.
    if (Number.isNaN(start)) return new Float32Array(length);
    return this.stones.subarray(start, start + (field ? length : whole));
  }

  /** @param {number} prop */
  surface(prop) {
    return this.surfaces.subarray(prop * SURFACE_LENGTH, (prop + 1) * SURFACE_LENGTH);
  }

  /** @param {Parts | undefined} parts @returns {number[]} Instances. */
  #matching(parts) {
    const { instances, parts: { names, words, cutFrom } } = this.stage;
    const all = instances.parts.map((_, instance) => instance);
    if (parts === undefined || parts === null) return all;
    if (typeof parts !== 'string') return all.filter((instance) => [parts].flat().includes(instances.nodes[instance]));
    const selector = parts.toLowerCase();
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(selector) ?? [];
    const isMeant = (/** @type {string} */ name, /** @type {number} */ part) =>
      first ? part >= +first && part <= +last : name === selector || (selector.endsWith('*') && name.startsWith(selector.slice(0, -1)));
    const named = names.flatMap((name, part) => (isMeant(name, part) ? [part] : []));
    const isWord = Object.hasOwn(words, selector);
    if (!isWord && named.length === 0) throw new RangeError(`no part is called "${parts}"`);
    const meant = new Set(isWord ? words[selector] : [...named, ...cutFrom.filter((cut) => named.includes(cut[1])).map((cut) => cut[0])]);
    return all.filter((instance) => meant.has(instances.parts[instance]));
  }

  /**
   * The instances that a choice changes. A choice for the whole piece skips parts that the export gave their own.
   * @param {Parts | undefined} parts @param {string} kind
   * @returns {number[]} Stones for a `gem` or its `optics`, and otherwise props.
   */
  #changed(parts, kind) {
    const [{ instances }, isWhole, isStone] = [this.stage, (parts ?? null) === null, ['gem', 'optics'].includes(kind)];
    const suits = (/** @type {number} */ instance) => instance < this.stoneCount === isStone && (!isWhole || isStone || instances.areMetal[instance - this.stoneCount]);
    const isMilky = (/** @type {number} */ instance) => isStone && this.stone(instance, 'scattering', 1)[0] > 0;
    const all = this.#matching(parts).filter((instance) => suits(instance) && !isMilky(instance));
    // A solitaire has no side stones, and the same choices must still fit it.
    if (all.length === 0 && !isWhole && parts !== 'sides') throw new RangeError(`"${parts}" has no ${isStone ? 'clear stone' : 'metal'}`);
    const unnamed = all.filter((instance) => !isWhole || !instances.namedParts[kind]?.includes(instances.parts[instance]));
    return unnamed.map((instance) => instance - (isStone ? 0 : this.stoneCount));
  }

  /** @param {string} kind @param {string} name */
  #entry(kind, name) {
    const known = this.stage.choices[kind];
    // Like the command, accept `Yellow Gold` for `yellow-gold`.
    const key = [name.toLowerCase(), name.toLowerCase().replace(/[\s_]+/g, '-')].find((spelling) => Object.hasOwn(known, spelling));
    if (key) return known[key];
    throw new RangeError(`a page has no ${kind} called "${name}": choose from ${Object.keys(known).join(', ')}`);
  }

  /**
   * In `fields`, absorption is per half width, and inclusion rows count from the shape's first.
   * @param {number} stone
   * @param {Record<string, number[]>} fields
   */
  #setOptics(stone, fields) {
    const [perRadius] = this.stone(stone, 'half_widths_per_radius', 1);
    for (const [field, numbers] of Object.entries(fields)) {
      const scale = field.endsWith('absorption') ? perRadius : 1;
      const offset = field.includes('inclusion') ? this.stage.stones.inclusionStarts[stone] : 0;
      this.stone(stone, field, numbers.length).set(numbers.map((number) => number * scale + offset));
    }
  }

  /** @param {string} name It may end in a colour: `sapphire:#ff88aa`. @param {Parts} [parts] */
  setGem(name, parts) {
    const [, plain, colour] = (!Object.hasOwn(this.stage.choices.gem, name.toLowerCase()) && /^(.*):(#.*)$/.exec(name)) || [name, name];
    const stones = this.#changed(parts, 'gem');
    if (stones.length === 0) return;
    const gem = { ...this.#entry('gem', plain), ...(colour && this.#coloured(colour)) };
    stones.forEach((stone) => this.#setOptics(stone, gem));
  }

  /** @param {string} colour */
  #coloured(colour) {
    const absorption = linearColour(colour).map((part) => -Math.log(Math.max(part, 0.002)) / this.stage.constants.faceUpPath);
    return { absorption, band_spread: [0, 0, 0], crystal_absorption: Array(9).fill(0) };
  }

  /** Sets the colour that the stones show face up. @param {string} colour @param {Parts} [parts] */
  setColour(colour, parts) {
    const fields = this.#coloured(colour);
    this.#changed(parts, 'optics').forEach((stone) => this.#setOptics(stone, fields));
  }

  /** Sets green's index of refraction, and keeps the dispersion. @param {number} ior @param {Parts} [parts] */
  setIor(ior, parts) {
    if (!(ior >= 1 && ior <= 5)) throw new RangeError(`an index of ${ior} is not from 1 to 5`);
    this.#changed(parts, 'optics').forEach((stone) => shiftIor(this.stone(stone, 'ior'), ior));
  }

  /** @param {string} name Or a colour. @param {Parts} [parts] */
  setMetal(name, parts) {
    const metal = name.startsWith('#') ? { ...this.#entry('metal', 'silver'), colour: linearColour(name) } : this.#entry('metal', name);
    for (const prop of this.#changed(parts, 'metal')) {
      const surface = this.surface(prop);
      surface.set(metal.colour);
      // An exported finish stays, as `--finish` does under any `--metal`.
      const keepsFinish = this.stage.instances.areFinished[prop] || this.unmapped.has(prop);
      if (!keepsFinish) [surface[ROUGHNESS], surface[PATTERN]] = [metal.roughness, metal.pattern];
      [surface[METALLIC], surface[ALPHA]] = [1, OPAQUE];
      this.untextured.add(prop);
    }
  }

  /** @param {string} name @param {Parts} [parts] */
  setFinish(name, parts) {
    const { roughness, pattern } = this.#entry('finish', name);
    for (const prop of this.#changed(parts, 'finish')) {
      [this.surface(prop)[ROUGHNESS], this.surface(prop)[PATTERN]] = [roughness, pattern];
      this.unmapped.add(prop);
    }
  }

  /** @param {number} prop */
  hasPattern(prop) {
    return this.surface(prop)[PATTERN] > 0;
  }

  /** Whether the largest stone counts as a coloured gem, by its index. Such a piece has its own lighting. */
  get isColoured() {
    const { largestStone } = this.stage.instances;
    return largestStone !== null && this.stone(largestStone, 'ior')[1] < this.stage.constants.minBrilliantIor;
  }

  /**
   * The first of these shaders that has every feature that the stones need.
   * @template {{can: string[]}} T
   * @param {T[]} shaders
   */
  suitable(shaders) {
    const needs = new Set();
    const isSet = (/** @type {Float32Array} */ numbers) => numbers.some((number) => number !== 0);
    for (let stone = 0; stone < this.stoneCount; stone++) {
      const ior = this.stone(stone, 'ior');
      const asks = {
        fire: ior[0] !== ior[2],
        colour: isSet(this.stone(stone, 'absorption')),
        bands: isSet(this.stone(stone, 'band_spread')),
        pleochroism: isSet(this.stone(stone, 'crystal_absorption', 9)),
        doubling: isSet(this.stone(stone, 'birefringence', 1)),
        emission: isSet(this.stone(stone, 'emission')),
      };
      Object.entries(asks).forEach(([need, isAsked]) => isAsked && needs.add(need));
    }
    return shaders.find(({ can }) => [...needs].every((need) => can.includes(need))) ?? shaders[shaders.length - 1];
  }

  /** The piece's rows with these overrides, for secondary rays, as `piece/rows.rs` lays them out. */
  pieceRows() {
    const { piece, instances, constants } = this.stage;
    const rows = piece?.rows.slice() ?? new Float32Array();
    for (let stone = 0; piece && stone < this.stoneCount; stone++) {
      const passed = this.stone(stone, 'absorption').map((part) => Math.exp(-constants.neighbourPath * part));
      rows.set([...passed, this.stone(stone, 'ior')[1]], 4 * (piece.record.first_stone + 2 * stone + 1));
    }
    for (const prop of piece ? [...this.untextured, ...this.unmapped] : []) {
      const start = 4 * (piece?.record.first_material + 2 * (instances.nodes[this.stoneCount + prop] - this.stoneCount));
      rows.set(this.surface(prop).subarray(0, METALLIC + 1), start);
      if (this.untextured.has(prop)) rows.set([1, -1], start + 5);
    }
    return rows;
  }
}

/** @type {(channels: Float32Array, green: number) => void} */
export function shiftIor(channels, green) {
  const step = green - channels[1];
  channels.set(channels.map((ior) => Math.max(ior + step, 1)));
}
