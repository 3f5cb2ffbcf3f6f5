// Reads what is dropped or picked, folders included.

/** @typedef {[name: string, content: Blob][]} Drop Files that came together, by their names below any folder. */

const MAX_FILES = 2000;
/** For all drops together, since any of them may be gone back to. */
const MAX_BYTES = 1e9;

/** What an event has dropped. Call this during the event, after which the browser forgets it. @param {DragEvent} event */
export function dropped(event) {
  const items = [...(event.dataTransfer?.items ?? [])].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  return items.map(([entry, file]) => (entry && 'isDirectory' in entry && entry.isDirectory ? entry : file)).filter((item) => item !== null);
}

/** @param {File | FileSystemEntry} item @returns {AsyncGenerator<[string, File]>} */
async function* filesOf(item) {
  if (item instanceof File) return yield [item.name, item];
  if (item.isFile) return yield [item.fullPath.slice(1), await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (item).file(...settle))];
  const reader = /** @type {FileSystemDirectoryEntry} */ (item).createReader();
  for (;;) {
    /** A folder's entries come in batches. @type {FileSystemEntry[]} */
    const entries = await new Promise((...settle) => reader.readEntries(...settle));
    if (!entries.length) return;
    for (const entry of entries) if (!entry.name.startsWith('.')) yield* filesOf(entry);
  }
}

/**
 * Copies files, which could not be read again once they have changed on the disk. The limits are checked first.
 * @param {(File | FileSystemEntry)[]} items
 * @param {Drop[]} earlier
 * @returns {Promise<Drop>}
 */
export async function collect(items, earlier) {
  /** @type {Drop} */
  const drop = [];
  let [bytes, name] = [earlier.flat().reduce((sum, [, content]) => sum + content.size, 0), ''];
  try {
    for (const item of items) {
      name = item.name;
      for await (const file of filesOf(item)) {
        if (drop.push(file) > MAX_FILES) throw new Error(`it is past the limit of ${MAX_FILES} files`);
        if ((bytes += file[1].size) > MAX_BYTES) throw new Error(`it is past the limit of ${MAX_BYTES / 1e9} GB for all of a page's files. A new tab starts with none`);
      }
    }
    if (!drop.length) throw new Error('it is empty');
    for (const file of drop) {
      name = file[0];
      file[1] = await new Response(file[1].stream()).blob();
    }
  } catch (error) {
    throw new Error(`cannot open ${name}: ${/** @type {Error} */ (error).message}`, { cause: error });
  }
  return drop;
}
