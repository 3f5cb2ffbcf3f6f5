// Keeps a tab's work across a reload: the choices in the tab's own storage, and the files in the browser's.

const [NAME, VERSION] = ['gemcube-studio', 1];
/** No event tells that a tab has gone for good, so its files are removed by a later visit. */
const KEPT_MS = 7 * 24 * 3600e3;

/** Each drop's key is the time at which it was stored. @type {{version: number, drops: number[], work?: string}} */
const record = { version: VERSION, drops: [] };
/** The drops of those keys. @type {import('./drops.js').Drop[]} */
const held = [];
/** How many drops are not in the storage, and whether the record is. The browser may be full, or may keep nothing. */
let [unkept, isRecorded] = [0, true];

/** @type {(request: IDBRequest) => Promise<any>} */
const answer = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

/** Runs one request, and waits until it is on the disk. @param {(drops: IDBObjectStore) => IDBRequest} ask */
async function withDrops(ask) {
  const opening = indexedDB.open(NAME, VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore('drops');
  /** @type {IDBDatabase} */
  const database = await answer(opening);
  const transaction = database.transaction('drops', 'readwrite');
  const request = ask(transaction.objectStore('drops'));
  database.close();
  await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
  return request.result;
}

function write() {
  try {
    sessionStorage.setItem(NAME, JSON.stringify(record));
    isRecorded = true;
  } catch {
    isRecorded = false;
  }
}

/** Whether a reload would bring every file back. */
export const holdsAll = () => unkept === 0 && (isRecorded || !record.drops.length);

/** @param {string} work */
export function keepWork(work) {
  record.work = work;
  write();
}

/** @param {import('./drops.js').Drop} drop */
export function keepDrop(drop, place = record.drops.length) {
  const key = Date.now() + Math.random();
  [record.drops[place], held[place]] = [key, drop];
  unkept++;
  write();
  withDrops((drops) => drops.put(drop, key)).then(() => unkept--, () => {});
}

/** Stores this tab's older files again, so that no visit takes them for a closed tab's. */
function renew() {
  record.drops.forEach((key, place) => key < Date.now() - KEPT_MS / 2 && keepDrop(held[place], place));
}

export function forget() {
  Object.assign(record, { drops: [], work: undefined });
  write();
}

/** This tab's earlier work and files, if it has been reloaded. @returns {Promise<{drops: import('./drops.js').Drop[], work?: string, warnings: string[]}>} */
export async function restore() {
  /** @type {typeof record | null} */
  let earlier = null;
  setInterval(renew, 3600e3);
  try {
    earlier = JSON.parse(sessionStorage.getItem(NAME) ?? 'null');
    const drops = await Promise.all((earlier?.drops ?? []).map((key) => withDrops((all) => all.get(key))));
    withDrops((all) => all.delete(IDBKeyRange.upperBound(Date.now() - KEPT_MS))).catch(() => {});
    if (earlier?.version === VERSION && drops.every(Boolean)) {
      Object.assign(record, earlier);
      held.push(...drops);
      renew();
      return { drops, work: record.work, warnings: [] };
    }
  } catch {
    // What cannot be read counts as not kept.
  }
  return { drops: [], warnings: earlier ? ['This browser has not kept your files from before the reload. Open them again.'] : [] };
}
