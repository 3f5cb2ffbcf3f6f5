// A stage's gems, metals and finishes, as currently chosen. A choice only copies numbers that the export precomputed.

import { selected } from './selectors.js';

/**
 * @typedef {string | number | number[] | null} Parts A part's name or selector, or node indices. Null means every part
 * that the choice suits.
 */

/**
 * @typedef {object} Shown What the parts of one row of swatches are made of.
 * @property {string | null} name Empty if they are as exported, and null if they differ.
 * @property {boolean} isOfTheRest Whether a row for the whole piece leaves out parts that have a choice of their own.
 */

/** Parses `#rrggbb` into linear RGB. @param {string} text */
export function linearColour(text) {
  if (!/^#[0-9a-f]{6}$/i.test(text)) throw new RangeError(`"${text}" is not a colour such as #ff88aa`);
  const encoded = [1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16) / 255);
  return encoded.map((part) => (part < 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
}

const isForStones = (/** @type {string} */ kind) => ['gem', 'optics'].includes(kind);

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
    /** For each kind of choice, what `choose` gave each stone or prop. @type {Record<string, Map<number, {name: string, isOwn: boolean}>>} */
    this.chosen = {};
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
    const { length } = this.stage.layout.surface;
    return this.surfaces.subarray(prop * length, (prop + 1) * length);
  }

  /** @param {number} prop @param {Record<string, number | number[]>} fields */
  #setSurface(prop, fields) {
    Object.entries(fields).forEach(([field, numbers]) => this.surface(prop).set([numbers].flat(), this.stage.layout.surface[field]));
  }

  /** @param {Parts | undefined} parts @returns {number[]} Instances. */
  #matching(parts) {
    const { instances } = this.stage;
    const all = instances.parts.map((_, instance) => instance);
    if (parts === undefined || parts === null) return all;
    if (typeof parts !== 'string') return all.filter((instance) => [parts].flat().includes(instances.nodes[instance]));
    const meant = new Set(selected(this.stage.parts, parts));
    return all.filter((instance) => meant.has(instances.parts[instance]));
  }

  /**
   * Those of some parts' instances that a kind of choice is for.
   * @param {Parts | undefined} parts @param {string} kind
   * @returns {number[]} Stones for a `gem` or its `optics`, and otherwise props.
   */
  #suiting(parts, kind) {
    const [{ areMetal }, isWhole, isStone] = [this.stage.instances, (parts ?? null) === null, isForStones(kind)];
    const suits = (/** @type {number} */ instance) =>
      isStone ? instance < this.stoneCount && !(this.stone(instance, 'scattering', 1)[0] > 0) : instance >= this.stoneCount && (!isWhole || areMetal[instance - this.stoneCount]);
    return this.#matching(parts).filter(suits).map((instance) => instance - (isStone ? 0 : this.stoneCount));
  }

  /**
   * The stones or props that a choice changes. A choice for the whole piece skips parts that the export gave their own.
   * @param {Parts | undefined} parts @param {string} kind
   */
  #changed(parts, kind) {
    const [all, isWhole] = [this.#suiting(parts, kind), (parts ?? null) === null];
    // A solitaire has no side stones, and the same choices must still fit it.
    if (all.length === 0 && !isWhole && this.stage.parts.byWord[String(parts).toLowerCase()]?.length !== 0) throw new RangeError(`"${parts}" has no ${isForStones(kind) ? 'clear stone' : 'metal'}`);
    return all.filter((own) => !isWhole || !this.#isNamedInExport(kind, own));
  }

  /** @param {string} kind @param {number} own A stone or a prop. */
  #isNamedInExport(kind, own) {
    const { parts, namedParts } = this.stage.instances;
    return namedParts[kind]?.includes(parts[own + (isForStones(kind) ? 0 : this.stoneCount)]);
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

  /**
   * Applies an attribute's items, such as `ruby, centre=`, in which a part with no name stays as it was exported.
   * @param {string} kind
   * @param {import('./picks.js').Item[]} items
   * @param {(error: unknown) => void} refuse Is told of each choice that is left out.
   */
  choose(kind, items, refuse) {
    const [chosen, setters] = [(this.chosen[kind] = new Map()), new Map()];
    for (const [parts, name] of items) {
      try {
        const changed = this.#changed(parts, kind);
        if (name && changed.length > 0) setters.set(name, this.#setter(kind, name));
        changed.forEach((own) => chosen.set(own, { name, isOwn: parts !== null }));
      } catch (error) {
        refuse(error);
      }
    }
    chosen.forEach(({ name }, own) => setters.get(name)?.(own));
  }

  /** @param {string} kind @param {string | null} part @returns {Shown} */
  shown(kind, part) {
    const [chosen, all] = [this.chosen[kind], this.#suiting(part, kind)];
    const rest = all.filter((own) => part !== null || !(chosen.get(own)?.isOwn || this.#isNamedInExport(kind, own)));
    const names = new Set(rest.map((own) => chosen.get(own)?.name ?? ''));
    return { name: all.length === 0 ? '' : names.size === 1 ? [...names][0] : null, isOfTheRest: rest.length < all.length };
  }

  /** Whether `choose` gave anything this name. @param {string} kind @param {string} name */
  shows(kind, name) {
    return [...this.chosen[kind].values()].some((own) => own.name === name);
  }

  /** @param {string} kind `gem`, `metal` or `finish`. @param {string} name @param {Parts} [parts] */
  set(kind, name, parts) {
    const changed = this.#changed(parts, kind);
    if (changed.length > 0) changed.forEach(this.#setter(kind, name));
  }

  /** What gives one stone or prop a choice. @param {string} kind @param {string} name @returns {(own: number) => void} */
  #setter(kind, name) {
    return kind === 'gem' ? this.#gemSetter(name) : kind === 'metal' ? this.#metalSetter(name) : this.#finishSetter(name);
  }

  /** @param {string} name It may end in a colour: `sapphire:#ff88aa`. */
  #gemSetter(name) {
    const [, plain, colour] = (!Object.hasOwn(this.stage.choices.gem, name.toLowerCase()) && /^(.*):(#.*)$/.exec(name)) || [name, name];
    const gem = { ...this.#entry('gem', plain), ...(colour && this.#coloured(colour)) };
    return (/** @type {number} */ stone) => this.#setOptics(stone, gem);
  }

  /** @param {string} colour */
  #coloured(colour) {
    const { leastTransmitted, faceUpPath } = this.stage.constants;
    const absorption = linearColour(colour).map((part) => -Math.log(Math.max(part, leastTransmitted)) / faceUpPath);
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

  /** @param {string} name Or a colour. */
  #metalSetter(name) {
    const metal = name.startsWith('#') ? { ...this.#entry('metal', 'silver'), colour: linearColour(name) } : this.#entry('metal', name);
    return (/** @type {number} */ prop) => {
      this.#setSurface(prop, { colour: metal.colour, metallic: 1, alpha: this.stage.constants.opaque });
      // An exported finish stays, as `--finish` does under any `--metal`.
      const keepsFinish = this.stage.instances.areFinished[prop] || this.unmapped.has(prop);
      if (!keepsFinish) this.#setSurface(prop, { roughness: metal.roughness, pattern: metal.pattern });
      this.untextured.add(prop);
    };
  }

  /** @param {string} name */
  #finishSetter(name) {
    const { roughness, pattern } = this.#entry('finish', name);
    return (/** @type {number} */ prop) => {
      this.#setSurface(prop, { roughness, pattern });
      this.unmapped.add(prop);
    };
  }

  /** @param {number} prop */
  hasPattern(prop) {
    return this.surface(prop)[this.stage.layout.surface.pattern] > 0;
  }

  /** Whether the largest stone counts as a coloured gem, by its index. Such a piece has its own lighting. */
  get isColoured() {
    const { largestStone } = this.stage.instances;
    return largestStone !== null && this.stone(largestStone, 'ior')[1] < this.stage.constants.minBrilliantIor;
  }

  /**
   * The first of these shaders that has every feature that the piece needs. The last has all that any has.
   * @template {{can: string[]}} T
   * @param {T[]} shaders
   */
  suitable(shaders) {
    const needs = new Set([...this.untextured, ...this.unmapped].some((prop) => this.hasPattern(prop)) ? ['pattern'] : []);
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
    const last = shaders[shaders.length - 1];
    return shaders.find(({ can }) => last.can.every((ability) => can.includes(ability) || !needs.has(ability))) ?? last;
  }

  /** The piece's rows with these overrides, for secondary rays. */
  pieceRows() {
    const { piece, instances, constants, layout } = this.stage;
    if (!piece) return new Float32Array();
    const rows = piece.rows.slice();
    /** @type {(field: string, number: number, numbers: ArrayLike<number>) => void} */
    const set = (field, number, numbers) => layout.piece[field] && rows.set(numbers, layout.piece[field][0] + number * layout.piece[field][1]);
    for (let stone = 0; stone < this.stoneCount; stone++) {
      const passed = this.stone(stone, 'absorption').map((part) => Math.exp(-constants.neighbourPath * part));
      set('neighbour', stone, [...passed, this.stone(stone, 'ior')[1]]);
    }
    for (const prop of [...this.untextured, ...this.unmapped]) {
      const number = instances.nodes[this.stoneCount + prop] - this.stoneCount;
      for (const [field, at] of Object.entries(layout.surface)) {
        set(field, number, this.surface(prop).subarray(at, at + (field === 'colour' ? 3 : 1)));
      }
      set('hasDetail', number, [0]);
      if (this.untextured.has(prop)) set('specularAndLayer', number, [1, -1]);
    }
    return rows;
  }
}

/** @type {(channels: Float32Array, green: number) => void} */
export function shiftIor(channels, green) {
  const step = green - channels[1];
  channels.set(channels.map((ior) => Math.max(ior + step, 1)));
}
