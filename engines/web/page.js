// The exported page's own script.

import './gem-viewer.js';

const viewer = /** @type {import('./gem-viewer.js').GemViewer} */ (document.querySelector('gem-viewer'));
// In a frame, the wheel belongs to the page around it.
viewer.toggleAttribute('wheel-zoom', self === top);
viewer.addEventListener('statechange', () => (document.body.dataset.state = viewer.state));
