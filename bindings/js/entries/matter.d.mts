export { matter as default } from "../dist/types/index.js";
