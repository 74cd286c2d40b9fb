import { action } from "./chunk.js";

await action();
