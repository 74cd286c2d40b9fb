import { describe, expect, it } from "vitest";
import { countsOf } from "../../src/core/review.js";
import { stepName } from "../../src/core/step.js";
import { preview } from "../../src/review/preview.js";
import { findings, httpError, say, submit, verifyAll } from "../support/messages-script.js";
import { changed, claim, usePipeline } from "../support/pipeline.js";

const { run, within } = usePipeline();
const sample = () => changed({ "app.js": "let a = 1;\n" }, { "app.js": "let a = 1;\neval(input);\nrun(a);\n" });
const EVAL = claim("app.js", 2, "eval(input);");

describe("a review", () => {
  it("passes a clean change once the brief, three lanes and the adversary have answered", async () => {
    const result = await run(sample());
    expect(result).toMatchObject({
      verdict: "pass",
      decision: "approve",
      gaps: [],
      statuses: { "app.js": "reviewed" },
    });
    expect(result.asked).toEqual(["adversary", "brief", "lane:context", "lane:correctness", "lane:security"]);
    expect(result.steps.filter(({ id, reason }) => id.kind === "lane" && !reason)).toEqual([]);
  });

  it("blocks on a verified P0, and counts three lanes' claims on one line as one finding", async () => {
    const result = await run(sample(), { script: { "lane:": findings(EVAL), ...verifyAll } });
    expect(result).toMatchObject({ verdict: "blocked", decision: "request-changes" });
    expect(result.findings).toMatchObject([{ status: "verified", lanes: ["context", "correctness", "security"] }]);
    expect(countsOf(result)).toEqual({ raw: 3, unique: 1, verified: 1, rendered: 1 });
  });

  it("gives every step the same prefix, and reads it from the cache after the first", async () => {
    const { requests } = await run(sample(), { script: { "lane:security": findings(EVAL), ...verifyAll } });
    const prefixes = requests.map(({ body }) => JSON.stringify([body.tools, body.system, body.messages[0].content[0]]));
    expect(new Set(prefixes).size).toBe(1);
    expect(requests.filter(({ usage }) => usage.cache_read_input_tokens === 0).map(({ step }) => step)).toEqual([
      "brief",
    ]);
    expect(requests.filter(({ usage }) => usage.cache_creation_input_tokens > 0)).toHaveLength(2);
  });

  it("calls no model when there is no code", async () => {
    const result = await run(changed({}, { "docs/guide.md": "Words.\n" }));
    expect(result).toMatchObject({ verdict: "pass", reason: "No code to review.", requests: [] });
  });

  it("says that only the built-in checks ran under `model: none`", async () => {
    const result = await run(sample(), { settings: { model: "none" } });
    expect(result).toMatchObject({
      verdict: "pass",
      decision: "comment",
      requests: [],
      statuses: { "app.js": "skipped" },
    });
    expect(result.reason).toContain("Only the built-in checks ran");
  });

  it("previews the plan and cost without a call", async () => {
    const { parts, estimate, files } = await within(sample(), { keyless: true }, preview);
    const planned = parts[0].lanes.filter(({ status }) => status === "done").map(({ id }) => stepName(id));
    expect(planned).toEqual(["lane:correctness", "lane:security", "lane:context"]);
    expect(files).toEqual([{ path: "app.js", status: "reviewed" }]);
    expect(estimate.requests).toBe(5);
    expect(estimate.likelyUsd).toBeGreaterThan(estimate.floorUsd);
  });

  it("counts the team's rules in that cost", async () => {
    const under = async (lines: number) => {
      const repo = changed({ "REVIEW.md": "Check each input.\n".repeat(lines) }, { "app.js": "run();\n" });
      return (await within(repo, { keyless: true }, preview)).estimate.floorUsd;
    };
    expect(await under(1000)).toBeGreaterThan(1.3 * (await under(1)));
  });
});

describe("a review with a gap", () => {
  const failures = {
    "an error": [httpError(400, { message: "no such parameter" }), /no such parameter/],
    "a refusal": [{ ...say("No."), stop: "refusal" }, /refused/],
    "a cut-off answer that still parses": [{ ...findings(), stop: "max_tokens" }, /cut off/],
    "prose and no tool call": [say("Looks fine."), /without calling submit_findings/],
    "an answer with no list of findings": [submit({}), /did not fit submit_findings/],
  };
  it.each(Object.entries(failures))(
    "is incomplete after %s, and keeps the other findings",
    async (_, [answer, why]) => {
      const script = {
        "lane:correctness": answer,
        "lane:security": findings({ ...EVAL, priority: "P2" }),
        ...verifyAll,
      };
      const result = await run(sample(), { script });
      expect(result).toMatchObject({ verdict: "incomplete", statuses: { "app.js": "unreviewed" } });
      expect(result.reason).toMatch(why);
      expect(result.reason).toContain("lane:correctness");
      expect(result.findings).toMatchObject([{ status: "verified" }]);
    },
  );

  it.each(["brief", "adversary", "verify:"])("is incomplete when %s fails", async (step) => {
    const script = { "lane:security": findings({ ...EVAL, priority: "P2" }), ...verifyAll, [step]: httpError(400) };
    const result = await run(sample(), { script });
    expect(result.verdict).toBe("incomplete");
    expect(result.reason).toContain(step);
  });

  it("is blocked rather than incomplete when it also has a blocker", async () => {
    const script = { adversary: httpError(400), "lane:security": findings(EVAL), ...verifyAll };
    const result = await run(sample(), { script });
    expect(result.verdict).toBe("blocked");
    expect(result.gaps).toHaveLength(1);
  });

  it("stops at the first request with a wrong key, and says so once", async () => {
    const result = await run(sample(), { settings: { "anthropic-api-key": "wrong-key-0000" } });
    expect(result).toMatchObject({ verdict: "incomplete", asked: ["brief"], gaps: [expect.stringMatching(/key/i)] });
  });

  it("runs the built-in checks without a key", async () => {
    expect(await run(sample(), { keyless: true })).toMatchObject({ verdict: "incomplete", requests: [] });
    const conflicted = changed(
      {},
      { "app.js": [`${"<".repeat(7)} HEAD`, "a", "=".repeat(7), "b", `${">".repeat(7)} x`, ""].join("\n") },
    );
    expect((await run(conflicted, { keyless: true, settings: { "fail-on": "P1" } })).verdict).toBe("blocked");
  });

  it("keeps what is known when it is cancelled", async () => {
    const cancel = new AbortController();
    const adversary = () => {
      cancel.abort(new Error("The run was cancelled."));
      return { fault: "stall" };
    };
    const result = await run(sample(), {
      script: { "lane:security": findings(EVAL), adversary, "verify:": { fault: "stall" } },
      signal: cancel.signal,
    });
    expect(result).toMatchObject({ verdict: "incomplete", gaps: ["The run was cancelled."] });
    expect(result.findings).toMatchObject([{ status: "unconfirmed" }]);
  });

  it("spends nothing when the caller can't reserve the money", async () => {
    const result = await run(sample(), { permission: () => Promise.reject(new Error("The cap is spent.")) });
    expect(result).toMatchObject({ verdict: "incomplete", reason: "The cap is spent.", requests: [] });
  });
});
