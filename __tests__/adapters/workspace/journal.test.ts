import { existsSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openJournal, recoverFix } from "../../../src/adapters/workspace/journal.js";
import { fingerprint } from "../../fix/shop.js";
import { createRepo, tempFolder } from "../../support/repo.js";

const LOCK = ".git/review-loop/fix/lock";

/** A repository in which a run wrote these files and was never heard of again. */
function crashed(...writes: [path: string, text: string][]) {
  const repo = createRepo({ "a.js": "old\r\n", "b.js": "old\n" });
  const place = { root: repo.root, gitDir: join(repo.root, ".git") };
  const before = fingerprint(repo);
  const journal = openJournal(place);
  for (const [path, text] of writes) journal.write([{ path, bytes: Buffer.from(text) }]);
  journal.close();
  return { repo, place, before };
}

test("the next run restores the bytes and removes the files and folders that the fix made", () => {
  const { repo, place, before } = crashed(["a.js", "one"], ["a.js", "two"], ["test/deep/a.test.js", "new"]);
  expect(recoverFix(place)).toEqual([expect.stringMatching(/interrupted while fixing a.js, test\/deep\/a.test.js/)]);
  expect(fingerprint(repo)).toEqual(before);
  expect(recoverFix(place)).toEqual([]);
});

test("a file that someone has changed since is left, and its earlier version is kept too", () => {
  const { repo, place } = crashed(
    ["a.js", "fix"],
    ["b.js", "fix"],
    ["test/a.test.js", "new"],
    ["other/b.test.js", "new"],
  );
  repo.write({ "a.js": "mine", "test/a.test.js": "mine", "other/mine.js": "mine" });
  const notes = recoverFix(place).join("\n");

  expect(["a.js", "test/a.test.js", "other/mine.js", "b.js"].map((path) => repo.read(path))).toEqual([
    "mine",
    "mine",
    "mine",
    "old\n",
  ]);
  expect(existsSync(join(repo.root, "other/b.test.js"))).toBe(false);
  expect(readFileSync(/before the fix is (.*)\.$/m.exec(notes)?.[1] ?? "", "utf8")).toBe("old\r\n");
  expect(notes).toMatch(/test\/a.test.js was changed after/);
});

test("a live run's fix is left alone, until its lock falls silent", () => {
  const { repo, place, before } = crashed(["a.js", "fix"]);
  repo.write({ [LOCK]: `${process.ppid} ${hostname()}` });
  expect(recoverFix(place)).toEqual([expect.stringMatching(/Another run is fixing/)]);
  expect(() => openJournal(place)).toThrow(/Another run is fixing/);
  expect(repo.read("a.js")).toBe("fix");

  utimesSync(join(repo.root, LOCK), 0, 0);
  recoverFix(place);
  expect(fingerprint(repo)).toEqual(before);
});

test("a damaged record undoes nothing, and doesn't block the next fix", () => {
  const { repo, place } = crashed(["a.js", "fix"]);
  repo.write({ ".git/review-loop/fix/journal.json": "{" });
  expect(recoverFix(place)).toEqual([expect.stringMatching(/damaged/)]);
  expect(repo.read("a.js")).toBe("fix");
  openJournal(place).close();
});

test("nothing is written through a link or outside the tree", () => {
  const { repo, place } = crashed();
  const outside = tempFolder();
  symlinkSync(outside, join(repo.root, "link"), "junction");
  const journal = openJournal(place);
  for (const path of ["link/a.js", "link", "../a.js", ".git/config", join(outside, "a.js")]) {
    expect(() => journal.write([{ path, bytes: Buffer.from("new") }])).toThrow(/link|outside/);
  }
  journal.close();
  expect(existsSync(join(outside, "a.js"))).toBe(false);
});
