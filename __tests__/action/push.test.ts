import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lineHashes } from "../../src/render/line-hashes.js";
import { httpError } from "../support/messages-script.js";
import { type Files, tempFolder } from "../support/repo.js";
import { clonedWorld, P0, type Run, raising, reviewedWorld, SAFE, UNSAFE, type World } from "./world.js";

const ZERO = "0".repeat(40);
const NO_MODEL = { inputs: { model: "none" } };

/** Pushes to `main`, and gives the event. */
function land(w: World, files: Files) {
  const before = w.repo.switch("main").head();
  return w.pushEvent({ before, after: w.push(files) });
}

/** Runs the push's job, and each further call runs it again as the next attempt. */
function attempts(w: World, event: ReturnType<typeof land>) {
  const jobs: { output?: string }[] = [];
  let run: number | undefined;
  const commit = w.repo.head();
  const attempt = async (options: Run = {}) => {
    const started = w.github.startJob({ commit, event: "push", run });
    run = started.run;
    const env = { ...started.env, GITHUB_RUN_ATTEMPT: String(jobs.push(started.job)) };
    const result = await w.run(event, { ...options, env });
    Object.assign(started.job, { state: result.code === 0 ? "success" : "failure", output: result.stdout });
    return result;
  };
  return { attempt, jobs };
}

function alerts(w: World) {
  return w.github.state.analyses.at(-1)?.run.results?.map(({ locations, partialFingerprints }) => {
    const { artifactLocation, region } = locations?.[0].physicalLocation ?? {};
    return [artifactLocation?.uri, region?.startLine, partialFingerprints?.primaryLocationLineHash];
  });
}

function reviewed({ outputs }: { outputs: Record<string, string> }): string[] {
  return JSON.parse(readFileSync(outputs["report-file"], "utf8")).files.map(({ path }: { path: string }) => path);
}

test("an alert follows its code from push to push, and closes when the code goes", async () => {
  const w = await clonedWorld();
  const unsafe = land(w, { "run.js": UNSAFE });
  const first = await w.run(unsafe, { script: raising(P0) });
  expect([first.code, first.writes]).toEqual([1, ["POST /code-scanning/sarifs"]]);
  expect(first.stdout).toContain("::error file=run.js::");
  const standing = [["run.js", 2, lineHashes(UNSAFE)[1]]];
  expect(alerts(w)).toEqual(standing);

  // Its own analysis is the last one now, and `base` is the head. Neither may make the change empty.
  expect((await w.run(unsafe, { script: raising(P0), inputs: { base: "main" } })).verdict).toBe("blocked");
  expect(alerts(w)).toEqual(standing);

  expect((await w.run(land(w, { "other.js": "other();\n" }), NO_MODEL)).verdict).toBe("pass");
  expect(alerts(w)).toEqual(standing);

  const moved = `// Runs.\n${UNSAFE}run("1");\n`;
  await w.run(land(w, { "run.js": null, "lib/run it.js": moved }), NO_MODEL);
  expect(alerts(w)).toEqual([["lib/run%20it.js", 3, lineHashes(moved)[2]]]);

  await w.run(land(w, { "lib/run it.js": `// Runs.\n${SAFE}` }), NO_MODEL);
  expect(alerts(w)).toEqual([]);
});

test("a failed run leaves no gap, and only the tip uploads", async () => {
  const w = await clonedWorld();
  await w.run(land(w, { "a.js": "a();\n" }), NO_MODEL);
  const failed = land(w, { "b.js": "b();\n" });
  expect((await w.run(failed, { script: { "": httpError(400) } })).verdict).toBe("incomplete");

  const last = land(w, { "c.js": "c();\n" });
  expect((await w.run(failed, NO_MODEL)).summary).toContain("not the tip of main");
  const dispatch = { name: "workflow_dispatch", payload: {}, undocumented: true };
  const narrow = { inputs: { model: "none", base: "main~1", head: "main" }, env: { GITHUB_REF: "refs/heads/main" } };
  expect((await w.run(dispatch, narrow)).summary).toContain("starts after the last analysis");
  expect(w.github.state.analyses).toHaveLength(1);

  expect(reviewed(await w.run(last, { inputs: { model: "none", "upload-sarif": "false" } }))).toEqual(["c.js"]);
  expect(reviewed(await w.run(last, NO_MODEL))).toEqual(["b.js", "c.js"]);
  expect(w.github.state.analyses.at(-1)).toMatchObject({ ref: "refs/heads/main", commit: w.repo.head() });
});

test("a re-run gets the same verdict for no call, on all that its first attempt reviewed", async () => {
  const w = await clonedWorld();
  await w.run(land(w, { "a.js": "a();\n" }), NO_MODEL);
  land(w, { "run.js": UNSAFE });
  const { attempt, jobs } = attempts(w, land(w, { "b.js": "b();\n" }));
  const first = await attempt({ script: raising(P0) });
  expect([first.verdict, reviewed(first)]).toEqual(["blocked", ["b.js", "run.js"]]);
  for (const _ of [2, 3]) {
    const again = await attempt();
    expect([again.verdict, again.asked, reviewed(again)]).toEqual(["blocked", [], ["b.js", "run.js"]]);
    // Cancelled before it started.
    delete jobs[1].output;
  }
});

test("a re-run finishes what its first attempt left", async () => {
  const w = await clonedWorld();
  const { attempt } = attempts(w, land(w, { "a.js": "a();\n" }));
  expect((await attempt({ script: { adversary: httpError(400) } })).verdict).toBe("incomplete");
  expect(await attempt()).toMatchObject({ verdict: "pass", asked: ["adversary"] });
});

test.for([
  ["may not read logs", (log) => log, { permissions: { contents: "read" } }, "actions: read"],
  ["finds the receipt partly masked", (log) => log.replace(/(::group::.*\n.{9}).{9}/, "$1***"), {}, "is damaged"],
  ["finds it only as ordinary text", (log) => log.replace("::group::", "said ##[group]"), {}, "No earlier attempt"],
  ["has another name", (log) => log, { inputs: { name: "other" } }, "No earlier attempt"],
])("a re-run that %s reviews anew, and says why", async ([, edit, options, why]) => {
  const w = await clonedWorld();
  const { attempt, jobs } = attempts(w, land(w, { "a.js": "a();\n" }));
  const { stdout } = await attempt();
  jobs[0].output = edit(stdout);
  const again = await attempt(options);
  expect(again.asked).toContain("lane:security");
  expect(again.summary).toMatch(new RegExp(`${why}.*This re-run reviews the push anew`));
});

test("nothing is uploaded when the earlier alerts can't be read", async () => {
  const w = await clonedWorld();
  w.github.state.settings.codeScanning = false;
  const run = await w.run(land(w, { "a.js": "a();\n" }), NO_MODEL);
  expect([run.code, run.writes]).toEqual([0, []]);
  expect(run.stdout).toMatch(/::warning::.*Enable code scanning/);
});

test("a push that lands two pull requests reuses both receipts", async () => {
  const w = await reviewedWorld({}, []);
  w.repo.branch("second", "main").commit({ "second.js": "second();\n" });
  const second = w.github.openPull("second");
  await w.run({ name: "pull_request", payload: { action: "opened", pull_request: w.github.pullJson(second) } });

  const [one, two] = [w.pull, second].map((pull) => w.github.merge(pull, { squash: true }));
  const commits = [one, two].map(({ after }) => ({ id: after, message: "Squashed" }));
  const run = await w.run(w.pushEvent({ before: one.before, after: two.after, commits }));
  expect([run.verdict, run.asked, reviewed(run)]).toEqual(["pass", [], ["run.js", "second.js"]]);
});

test("a first push, a new branch, a tag, a force push and a deletion", async () => {
  const w = await clonedWorld();
  const [main, feature] = [w.repo.git("rev-parse", "main"), w.repo.head()];
  const files = async (push: Parameters<World["pushEvent"]>[0], cwd?: string) =>
    reviewed(await w.run(w.pushEvent(push), { ...NO_MODEL, cwd }));
  expect(await files({ before: ZERO, after: main }, tempFolder())).toEqual(["run.js"]);

  const added = w.push({ "added.js": "added();\n" });
  expect(await files({ ref: "refs/tags/v1", before: ZERO, after: added })).toEqual(["added.js", "run.js"]);
  const ref = "refs/heads/feature";
  expect(await files({ ref, before: ZERO, after: added })).toEqual(["added.js", "run.js"]);
  expect(w.github.state.analyses.map((analysis) => analysis.ref)).toEqual(["refs/heads/main", ref]);

  w.repo.git("reset", "--hard", feature);
  const forced = w.push({ "forced.js": "forced();\n" });
  expect(await files({ ref, before: added, after: forced }, tempFolder())).toEqual(["forced.js"]);
  expect(await files({ ref, before: "1".repeat(40), after: forced })).toEqual(["forced.js", "run.js"]);

  const deleted = await w.run(w.pushEvent({ ref, before: forced, after: ZERO }));
  expect([deleted.code, deleted.outputs, deleted.requests]).toEqual([0, {}, []]);
});
