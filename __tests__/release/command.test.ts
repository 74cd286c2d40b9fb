import { chmodSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { CHANGE, scriptFor } from "../fix/shop.js";
import { startMessagesServer } from "../support/messages-server.js";
import { BUNDLE, flagsOf, Product } from "./product.js";
import { byId, IN_PROCESS, RELEASES } from "./releases.js";
import { FIX_SETTINGS, forgetful, LANES } from "./shop.js";
import { evaluate, judged, readLanes, readSettings } from "./team-files.js";

const product = new Product(IN_PROCESS);

describe.each(RELEASES)("the command, after $version", (release) => {
  test("finds the branch's receipt, and keeps its blocker through a review that misses it", async () => {
    const { root } = release.repo("local");
    const { findings, head } = release.json("local/review.json");
    const keyless = await new Product(BUNDLE).review(["--lanes", LANES], { cwd: root });
    expect([keyless.code, keyless.report.head]).toEqual([1, head]);
    expect(byId(keyless.report.findings)).toMatchObject(byId(findings));

    const again = await product.review(["--guidance", "Read it all again."], { cwd: root, script: forgetful });
    const blocking = (all: { id: string; blocks: boolean }[]) =>
      all.flatMap(({ id, blocks }) => (blocks ? id : [])).sort();
    expect(again.steps).toContain("lane:security");
    expect([again.code, blocking(again.report.findings)]).toEqual([1, blocking(findings)]);
  });

  test("applies a flagged fix as it was proposed, and keeps the list whole until then", async () => {
    const repo = release.repo("flagged").remove(".git/review-loop/receipts");
    const waiting = release.json("flagged/state/flagged.json");
    const [{ id, proposal, finding }] = waiting;
    const fix = (bugs: (typeof CHANGE)[], ...args: string[]) =>
      product.review([...args, ...flagsOf(FIX_SETTINGS)], { cwd: repo.root, script: scriptFor(repo, bugs) });
    await fix([], "--fix");
    expect(JSON.parse(repo.read(".git/review-loop/flagged.json"))).toMatchObject(waiting);

    const run = await fix([CHANGE], "--apply", id);
    expect(run.requests.find(({ step }) => step === `fix:plan:${id}`)?.question).toContain(proposal);
    expect(run.report.fixes.applied).toMatchObject([{ id, finding: { title: finding.title }, commit: repo.head() }]);
    expect(repo.read(finding.path)).not.toContain(finding.evidence[0].quote);
  });

  test("undoes an interrupted fix, and gives back the uncommitted work under it", async () => {
    const { before, killed } = release.json("interrupted/tree.json");
    const repo = release.repo("interrupted").write(killed);
    const [[path, content]] = Object.entries(before);
    const file = join(repo.root, path);
    chmodSync(file, 0o600);
    const run = await product.review(["--model", "none"], { cwd: repo.root });

    expect(run.stderr).toMatch(/interrupted.*undone/);
    expect([repo.read(path), repo.git("status", "--porcelain")]).toEqual([content, `M ${path}`]);
    const { entries, folders } = release.json("interrupted/state/fix/journal.json");
    const gone = [...folders, ".git/review-loop/fix/journal.json"];
    expect(gone.filter((each) => existsSync(join(repo.root, each)))).toEqual([]);
    const { mode } = entries.find((entry) => entry.path === path).before;
    if (process.platform !== "win32") expect(statSync(file).mode).toBe(mode);
  });

  test("reads each settings file to the same values", async () => {
    expect(await readSettings(product, release.files("team/settings"))).toEqual(release.json("team/settings.json"));
  });

  test("runs the same lanes of a team, with the same questions", async () => {
    expect(await readLanes(product, release.files("team/lanes"))).toEqual(release.json("team/lanes.json"));
  });

  test("scores the same cases alike in the released folder, and resumes from the released records", async () => {
    const clone = release.repo("eval");
    const folder = release.files("eval/folder");
    const released = release.json("eval/folder/output/eval.json");
    const isRecord = ([path]: [string, Buffer]) => path.startsWith("output/saved/");
    const records = Object.entries(folder).filter(isRecord);
    // One model serves every run, since its address is one of the settings that name a record.
    const model = await startMessagesServer({ script: judged });
    onTestFinished(model.close);
    const run = (files: Record<string, Buffer>) => evaluate(product, clone, files, model.env);
    const beside = await run(folder);
    expect(beside.files).toMatchObject(Object.fromEntries(records));
    expect(beside.report).toMatchObject({ complete: true, recall: released.recall, falseBlocks: released.falseBlocks });

    // A record is named by a digest of the version, the settings and the prompts, so each released one is put under
    // the name that it would have today. A judgement's name also rests on its review, which takes a second run.
    const shapeOf = (bytes: Buffer) => {
      const { pairs, findings } = JSON.parse(bytes.toString());
      return pairs ? "judged" : findings.length > 0 ? "reviewed" : "clean";
    };
    const releasedAs = Object.fromEntries(records.map(([, bytes]) => [shapeOf(bytes), bytes]));
    const swapped = (files: Record<string, Buffer>) => {
      const saved = Object.entries(files).filter(isRecord);
      return { ...files, ...Object.fromEntries(saved.map(([path, bytes]) => [path, releasedAs[shapeOf(bytes)]])) };
    };
    const rejudged = await run(swapped(beside.files));
    model.reset();
    const resumed = await run(swapped(rejudged.files));
    expect(model.requests.map(({ step }) => step)).toEqual([]);
    const [labelled, ...others] = released.cases.map((each) => ({ ...each, resumed: true }));
    // The two cases with no finding share a record here, so their own costs and times are left out.
    const untimed = others.map(({ reviewUsd: _, seconds: __, ...rest }) => rest);
    expect(resumed.report).toMatchObject({ findings: released.findings, cases: [labelled, ...untimed] });
  });
});
