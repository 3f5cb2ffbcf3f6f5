import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['engines/types'] },
  js.configs.recommended,
  { files: ['engines/web/*.js', 'studio/site/*.js'], languageOptions: { globals: globals.browser } },
  { files: ['engines/example/*.{js,jsx}'], languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } } },
  // Tests run in Node, and hand functions to the browser.
  { files: ['engines/tests/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
