import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { findings, type Recorded, type Script, submit, verdict, verifyAll } from "../support/messages-script.js";
import { builtOnce, createRepo, type Files, type TestRepo } from "../support/repo.js";

export const SOURCE = "src/shop.js";
export const TESTS = "test/shop.test.js";
export const NODE_TEST = "node --test {file}";
/** The same runner in one process, for tests that aren't about `{file}`. */
export const NODE_SUITE = `node ${TESTS}`;
/** For tests that aren't about the proof: a suite that passes, and starts no program. */
export const QUICK = { "test-command": "exit 0" };

/** For tests that need `TOTAL` red and then green, but no runner: it fails with that test and without that fix. */
export const GREP_SUITE = 'git grep -qF "price * count" || (git grep "total is right" && exit 1 || exit 0)';

export interface Edit {
  path: string;
  find: string;
  replace: string;
}

/** A defect, and all that a model would say about it. */
export interface Bug {
  title: string;
  path: string;
  /** The reviewer raises it for as long as the file holds this. */
  quote: string;
  claim?: object;
  plan?: object;
  test?: Edit[];
  fix?: Edit[];
}

export const edit = (path: string, find: string, replace: string): Edit => ({ path, find, replace });

export const addTest = (name: string, assertion: string): Edit[] => [
  edit(TESTS, "// More tests.", `test("${name}", () => ${assertion});\n// More tests.`),
];

function bug(name: string, quote: string, right: string, call: string, expected: number): Bug {
  const test = addTest(`${name} is right`, `assert.equal(shop.${call}, ${expected})`);
  return { title: `${name} is wrong`, path: SOURCE, quote, test, fix: [edit(SOURCE, quote, right)] };
}

export const TOTAL = bug("total", "return price + count;", "return price * count;", "total(3, 4)", 12);
export const CHANGE = bug("change", "return cost - paid;", "return paid - cost;", "change(5, 2)", 3);
export const HALF = bug("half", "return price / 3;", "return price / 2;", "half(8)", 4);
export const TAX = bug("tax", "return price * 2;", "return price / 10;", "tax(50)", 5);
export const CLUTTER: Bug = {
  title: "A variable is only returned",
  path: SOURCE,
  quote: "const result = name.trim();",
  claim: { category: "quality", priority: "P3" },
  plan: { strategy: "structural" },
  fix: [edit(SOURCE, "const result = name.trim();\n  return result;", "return name.trim();")],
};

/** The same finding as one of structure, whose fix needs no new test. */
export const tidy = (bug: Bug, fields: Partial<Bug> = {}): Bug => ({
  ...bug,
  claim: CLUTTER.claim,
  plan: CLUTTER.plan,
  ...fields,
});

/** Far enough apart that no finding is taken for the return of another. */
export const SHOP = [
  ["total(price, count)", TOTAL.quote],
  ["change(paid, cost)", CHANGE.quote],
  ["half(price)", HALF.quote],
  ["tax(price)", TAX.quote],
  ["label(name)", `${CLUTTER.quote}\n  return result;`],
]
  .map(([signature, body]) => `/**\n * Used at the till.\n */\nexport function ${signature} {\n  ${body}\n}\n`)
  .join("\n");

export const SUITE = `import assert from "node:assert/strict";
import { test } from "node:test";
import * as shop from "../src/shop.js";

test("two at two", () => assert.equal(shop.total(2, 2), 4));
test("a label is trimmed", () => assert.equal(shop.label(" tea "), "tea"));
// More tests.
`;

/** On the branch `work`, which adds the shop and its passing suite. The plain one is copied, to spare git's processes. */
export function shopRepo(head?: Files, base?: Files): TestRepo {
  return builtOnce(["shop", head, base], () => {
    const repo = createRepo({ "package.json": '{ "type": "module" }\n', "notes.txt": "Notes\n", ...base }).branch(
      "work",
    );
    repo.commit({ [SOURCE]: SHOP, [TESTS]: SUITE, ...head }, "Add the shop");
    return repo;
  });
}

export const DOSSIER = {
  proposal: "Multiply where it adds today.",
  userSees: "Before: 7. After: 12.",
  pros: ["Four teas at 3 cost 12."],
  cons: ["A till that corrects the sum itself would overcharge."],
  recommendation: "apply (confidence: high): nothing relies on the sum.",
};

/** A model that raises each bug while `repo`'s work tree has it, and fixes it as the bug says. */
export function scriptFor(repo: TestRepo, bugs: Bug[] | (() => Bug[])): Script {
  const current = () => (typeof bugs === "function" ? bugs() : bugs);
  const asked = ({ text }: Recorded) => current().find(({ title }) => text.includes(`> ${title}\n`));
  const raise = ({ title, path, quote, claim }: Bug) => {
    const line =
      repo
        .read(path)
        .split("\n")
        .findIndex((text) => text.includes(quote)) + 1;
    const prose = {
      // Without the title: a verifier is shown the failure paths of other claims, and the server goes by titles.
      failurePath: `A caller reaches "${quote}".`,
      impact: "The till is off.",
      correction: "Correct it.",
    };
    const graded = { priority: "P1", category: "correctness", confidence: "high" };
    return line === 0 ? [] : { title, path, line, evidence: [{ path, line, quote }], ...prose, ...graded, ...claim };
  };
  return {
    ...verifyAll,
    "lane:correctness": () => findings(...current().flatMap(raise)),
    "fix:plan:": (request) =>
      submit({ action: "apply", strategy: "test-first", dossier: DOSSIER, ...asked(request)?.plan }),
    "fix:test:": (request) => submit({ edits: asked(request)?.test ?? [] }),
    "fix:confirm:": submit({ status: "verified", reason: "It fails at the assertion." }),
    "fix:edit:": (request) => submit({ edits: asked(request)?.fix ?? [] }),
  };
}

/** Verifiers who can't settle this bug, and verify the others. */
export const unsureOf = ({ title }: Bug) => ({
  "verify:": (request: Recorded) => verdict(request.claim?.title === title ? "unconfirmed" : "verified")(request),
});

/** Verifiers who find that this bug's dismissal still holds once a fix has changed the code around it. */
export const upholding = ({ path, quote }: Bug) => ({
  "verify:": (request: Recorded) =>
    request.question.includes("verify a dismissal")
      ? verdict("rejected", { evidence: [{ path, line: 1, quote }] })(request)
      : verdict("verified")(request),
});

/** Every byte, mode and folder of the work tree, with the index and `HEAD`. */
export function fingerprint(repo: TestRepo): Record<string, string> {
  const entries = readdirSync(repo.root, { recursive: true, encoding: "utf8" })
    .filter((path) => !/^\.git(?:[/\\]|$)/.test(path))
    .map((path) => {
      const file = join(repo.root, path);
      const stats = lstatSync(file);
      const content = stats.isFile() ? readFileSync(file, "latin1") : stats.isSymbolicLink() ? readlinkSync(file) : "";
      return [path, `${stats.mode} ${content}`];
    });
  const head = repo.read(".git/HEAD").replace(/^ref: (.*)\n/, (_, ref) => repo.read(`.git/${ref}`));
  return { ...Object.fromEntries(entries), ":index": indexOf(repo), ":head": head };
}

export function indexOf(repo: TestRepo): string {
  return readFileSync(join(repo.root, ".git", "index"), "base64");
}

/** An orphan stays a zombie in a container whose first process reaps nothing, and that is dead enough. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
