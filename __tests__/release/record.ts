// Records what the bundle stores as the fixtures of the version in package.json. See README.md.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { read } from "../support/project.js";
import useTempRoot from "../support/temp-root.js";

const { version } = JSON.parse(read("package.json"));
const folder = fileURLToPath(new URL(`stored/${version}`, import.meta.url));
if (existsSync(folder)) throw new Error(`${version} is recorded already, and what a release stored never changes.`);

// These modules take their temporary folders as they load.
process.on("exit", useTempRoot());
const { TestRepo } = await import("../support/repo.js");
const { BUNDLE, Product } = await import("./product.js");
const { playScenes } = await import("./scenes.js");

const files = await playScenes(new Product(BUNDLE));
const sums = Object.keys(files)
  .sort()
  .map((path) => `${createHash("sha256").update(files[path]).digest("hex")}  ${path}\n`);
new TestRepo(folder).write({ ...files, SHA256SUMS: sums.join("") });
console.log(`Recorded ${sums.length} files in ${folder}.`);
