import { matter } from "../dist/types/index.js";
export = matter;
