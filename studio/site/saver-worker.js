// Runs the saver, which makes one file for each message.

import { fail, give, load, tell } from './program.js';

const opened = load('saver', { progress: (/** @type {number} */ done) => tell('progress', done) }).then(async (program) => ({ program, saver: await program.Saver.open() }));

/** @param {{drops: import('./drops.js').Drop[], job: string}} request The drops are those since the last request. */
async function make({ drops, job }) {
  const { program, saver } = await opened;
  for (const drop of drops) await give(program, drop);
  await saver.save(job);
  tell('made');
}

onmessage = ({ data }) => make(data).catch(fail);
