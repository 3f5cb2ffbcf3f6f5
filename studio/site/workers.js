// What the page does for both of its workers.

/**
 * @param {string} script
 * @param {Record<string, (value: any) => void>} handlers By the message's name. `failed` also hears of a script that does not load.
 */
export function startWorker(script, handlers) {
  // Only a worker that starts from a blob keeps the page's security policy.
  const source = new Blob([`import ${JSON.stringify(new URL(script, import.meta.url))}`], { type: 'text/javascript' });
  const worker = new Worker(URL.createObjectURL(source), { type: 'module' });
  /** @type {(name: string, value: unknown) => void} */
  const hear = (name, value) => {
    // One crash is followed by more errors, which tell nothing.
    if (name === 'failed') worker.onmessage = worker.onerror = null;
    handlers[name]?.(value);
  };
  worker.onmessage = ({ data: [name, value] }) => hear(name, value);
  worker.onerror = (event) => hear('failed', event.message ?? `${script} could not be loaded`);
  return worker;
}

/** @param {File} file */
export function download(file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
