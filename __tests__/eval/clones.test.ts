import { cpSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openClone } from "../../src/cli/eval/clones.js";
import { createRepo, gitEnv, tempFolder } from "../support/repo.js";
import { evaluated, history } from "./harness.js";

const { repo, faulty, clean } = history();
const CHECKS_ONLY = ["--model", "none"];

test.each([
  ["team/app", ""],
  ["team+app", ".git"],
  ["team__app.git", ".git"],
  ["app", ""],
  ["Team/App.git", ".git"],
  ["team+app/repo", ".git"],
  [".", ""],
])("finds a clone in %s", async (place, part) => {
  const folder = tempFolder();
  cpSync(join(repo.root, part), join(folder, place), { recursive: true });
  const { checkout, head } = await openClone(folder, { ...faulty, repo: "https://example.com/team/app.git" }, gitEnv);
  await checkout.close();
  expect(head).toBe(faulty.head);
});

test("passes over a namesake that lacks the commits", async () => {
  const folder = tempFolder();
  cpSync(createRepo({ "other.js": "1;\n" }).root, join(folder, "team/app"), { recursive: true });
  await expect(openClone(folder, faulty, gitEnv)).rejects.toThrow(`git fetch origin ${faulty.head}`);
  cpSync(repo.root, join(folder, "app"), { recursive: true });
  const { checkout } = await openClone(folder, faulty, gitEnv);
  await checkout.close();
  expect(checkout.root).toBe(join(folder, "app"));
});

test("names the places that it looked in, and takes no plain folder for the repository above it", async () => {
  const folder = join(repo.clone().root, "clones");
  mkdirSync(join(folder, "app"), { recursive: true });
  await expect(openClone(folder, faulty, gitEnv)).rejects.toThrow(
    `no clone of team/app in ${folder}. Looked in team/app, team+app, team__app, team_app, team-app, app, each also with .git`,
  );
});

function state(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => ({ name, stat: statSync(join(folder, name)) }))
    .map(({ name, stat }) => [name, stat.size, stat.mtimeMs]);
}

test.each([
  ["full", [], "scored"],
  ["shallow", ["--depth=1"], "has no commit"],
  ["partial", ["--filter=blob:none", "--bare"], "The clone lacks some of this change"],
])("nothing is written or fetched into a %s clone", async (_, options, outcome) => {
  const { root } = repo.clone(...options);
  const folder = tempFolder();
  cpSync(root, join(folder, "app"), { recursive: true });
  const before = state(folder);
  const { report } = await evaluated([clean], { clones: folder, settings: CHECKS_ONLY });
  expect(report.cases[0].reason ?? report.cases[0].status).toContain(outcome);
  expect(state(folder)).toEqual(before);
});

test("a shallow clone with both commits and no history between them is not deepened", async () => {
  const clone = repo.shallowClone();
  clone.git("fetch", "--quiet", "--depth=1", "origin", faulty.base);
  const before = state(clone.root);
  await expect(openClone(clone.root, { ...clean, base: faulty.base }, gitEnv)).rejects.toThrow("unshallow it");
  expect(state(clone.root)).toEqual(before);
});

test("a missing blob outside the change does no harm", async () => {
  const own = createRepo({ "big.js": "export const big = one;\n", "a.js": "export const one = 1;\n" });
  const [base, blob] = [own.head(), own.git("rev-parse", "HEAD:big.js")];
  const head = own.commit({ "a.js": "export const one = 2;\n" });
  rmSync(join(own.root, ".git/objects", blob.slice(0, 2), blob.slice(2)), { force: true });
  const { report } = await evaluated([{ ...clean, base, head }], { clones: own.root, contextOnly: true });
  expect(report.cases).toMatchObject([{ status: "measured", remarks: [] }]);
});
