export { matter as default } from "../dist/index.mjs";
