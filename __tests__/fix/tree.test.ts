import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { submit } from "../support/messages-script.js";
import { fix } from "./in-process.js";
import {
  CLUTTER,
  edit,
  fingerprint,
  GREP_SUITE,
  indexOf,
  QUICK,
  SHOP,
  SOURCE,
  SUITE,
  shopRepo,
  TAX,
  TESTS,
  TOTAL,
} from "./shop.js";

const BY_GREP = { "test-command": GREP_SUITE };
const crlf = (text: string) => text.replaceAll("\n", "\r\n");

test("in a dirty tree, fixes stay uncommitted beside the work and the index is untouched", async () => {
  const repo = shopRepo().write({ "notes.txt": "Staged\n" });
  repo.git("add", "notes.txt");
  repo.write({ [SOURCE]: `${SHOP}// Mine.\n`, "draft.txt": "Untracked\n" });
  const [head, index] = [repo.head(), indexOf(repo)];
  const failing = { ...TAX, fix: [edit(SOURCE, TAX.quote, "return 0;")] };
  const { fixes, patch, last } = await fix(repo, [TOTAL, failing], { scope: { kind: "branch" } });

  expect(fixes).toMatchObject({ applied: [{ commit: undefined }], flagged: { length: 1 }, findingsPerRound: [2, 1] });
  expect(repo.read(SOURCE)).toBe(`${SHOP.replace("price + count", "price * count")}// Mine.\n`);
  expect(repo.read(TESTS)).toMatch(/total is right/);
  expect(repo.read(TESTS)).not.toMatch(/tax is right/);
  expect([repo.head(), indexOf(repo), repo.read("draft.txt")]).toEqual([head, index, "Untracked\n"]);
  expect(patch.toString()).not.toMatch(/Mine|notes|draft/);
  expect(last.review.change.uncommitted).toBe(true);
});

test("the review after a fix to what is staged still leaves out what isn't", async () => {
  const repo = shopRepo().write({ [SOURCE]: `// Staged.\n${SHOP}` });
  repo.git("add", SOURCE);
  repo.write({ "private.js": "export const draft = 1;\n" });
  const { last, fixes } = await fix(repo, [CLUTTER], { settings: QUICK, scope: { kind: "staged" } });
  expect(fixes.applied).toHaveLength(1);
  expect(last.review.files.map(({ path }) => path)).toEqual([SOURCE]);
});

test("files under --paths are fixed and reviewed again", async () => {
  const repo = shopRepo();
  const { fixes } = await fix(repo, [CLUTTER], { settings: QUICK, scope: { kind: "paths", paths: ["src"] } });
  expect(fixes).toMatchObject({ applied: [{ commit: repo.head() }], findingsPerRound: [1, 0] });
});

test("a CRLF file keeps its endings and its mode, through a failed fix and a good one", async () => {
  const repo = shopRepo({ [SOURCE]: crlf(SHOP), [TESTS]: crlf(SUITE) });
  repo.makeExecutable(SOURCE).commitStaged();
  const before = fingerprint(repo);
  await fix(repo, [{ ...TOTAL, fix: [edit(SOURCE, TOTAL.quote, "// No.\n  return 0;")] }], { settings: BY_GREP });
  expect(fingerprint(repo)).toEqual(before);

  const { patch } = await fix(repo, [CLUTTER], { settings: QUICK });
  expect(repo.read(SOURCE)).toBe(crlf(SHOP.replace(/const result.*\n.*/, "return name.trim();")));
  expect(`${statSync(join(repo.root, SOURCE)).mode}`).toBe(before[join(SOURCE)].split(" ")[0]);
  expect(repo.git("show", "--format=", "--numstat", "--summary")).toBe(`1\t2\t${SOURCE}`);
  repo.gitWith(patch, "apply", "--reverse", "--check");
});

test("what a person types into a file during its fix stays, and the earlier version is kept", async () => {
  const repo = shopRepo();
  const typing = () => {
    repo.write({ [TESTS]: `${repo.read(TESTS)}// Mine.\n` });
    return submit({ edits: TOTAL.fix });
  };
  const { fixes, notes } = await fix(repo, [TOTAL, CLUTTER], { settings: BY_GREP, script: { "fix:edit:": typing } });
  expect(fixes).toMatchObject({ exit: "incomplete", applied: [] });
  expect([repo.read(SOURCE), repo.read(TESTS)]).toEqual([SHOP, expect.stringContaining("// Mine.")]);
  expect(readFileSync(/before the fix is (.*)\.$/m.exec(notes)?.[1] ?? "", "utf8")).toBe(SUITE);
});

test("an interruption in the middle of a fix undoes it", async () => {
  const repo = shopRepo();
  const before = fingerprint(repo);
  const controller = new AbortController();
  const interrupt = () => {
    controller.abort(new Error("The run was cancelled."));
    return submit({ edits: TOTAL.fix });
  };
  const { fixes } = await fix(repo, [TOTAL], {
    settings: BY_GREP,
    signal: controller.signal,
    script: { "fix:edit:": interrupt },
  });
  expect(fixes).toMatchObject({ exit: "incomplete", flagged: [], remaining: { length: 1 } });
  expect(fingerprint(repo)).toEqual(before);
});

test("a secret that the tests print, or that lies beside a fix, reaches no model, log or patch", async () => {
  const token = ["ghp", "Zk3qWm8Rt5Yb2Nc7Vx4Hd9Lf6Js1Pa0GeUiO"].join("_");
  const source = SHOP.replace(`${TOTAL.quote}\n}\n`, `${TOTAL.quote}\n}\nconsole.log("${token}");\n`);
  const repo = shopRepo({ [SOURCE]: `${source}// More.\n` }, { [SOURCE]: source });
  const { fixes, log, patch, server } = await fix(repo, [TOTAL], { settings: { "max-rounds": 1 } });
  expect(fixes.applied).toHaveLength(1);
  expect(log).toContain("[REDACTED]");
  expect([log, patch, ...server.requests.map(({ text }) => text)].join()).not.toContain(token);
  repo.gitWith(patch, "apply", "--reverse", "--check");
});
