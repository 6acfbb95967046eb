import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    // These are classic scripts that share their top-level names. TypeScript finds the undefined names in the
    // recorder, and running them finds those in the tests.
    files: ['**/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }] },
  },
];
