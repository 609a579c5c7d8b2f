// Paths are from the repository's root, where scripts/lint runs ESLint.
import js from "@eslint/js";
import globals from "globals";

const served = ["src/main/resources/static/**"];

export default [
  js.configs.recommended,
  { files: served.map((directory) => `${directory}/*.{js,mjs}`), languageOptions: { globals: globals.browser } },
  { ignores: served, languageOptions: { globals: globals.node } },
];
