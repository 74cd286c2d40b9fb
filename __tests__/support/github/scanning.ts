import { gunzipSync } from "node:zlib";
import type { Log, Run } from "sarif";
import * as z from "zod";
import { commitOf } from "./repository.js";
import { type Call, found, paged, parsed, Refusal, type Reply, type Route } from "./rest.js";
import type { State } from "./state.js";

const filled = z.string().min(1);
const description = z.object({ text: filled.max(1024) });
const rule = z.object({
  id: filled,
  name: filled.max(255).optional(),
  shortDescription: description,
  fullDescription: description,
  help: z.object({ text: filled }),
  properties: z
    .object({
      tags: z.array(filled).max(20).optional(),
      "security-severity": z
        .string()
        .regex(/^\d+(\.\d+)?$/)
        .optional(),
    })
    .optional(),
});
const location = z.object({
  physicalLocation: z.object({
    artifactLocation: z.object({
      uri: z
        .string()
        .regex(/^(?!\/)(?:[\w\-.~!$&'()*+,;=@/]|%[0-9a-f]{2})+$/i, "an invalid URI was provided as a SARIF location"),
    }),
    region: z.object({ startLine: z.int().min(1) }),
  }),
});
const result = z.object({
  message: z.object({ text: filled }),
  level: z.enum(["error", "warning", "note"]).optional(),
  locations: z.array(location).min(1).max(1000),
  partialFingerprints: z.object({ primaryLocationLineHash: filled }),
});
const run = z.object({
  tool: z.object({ driver: z.object({ name: filled, rules: z.array(rule).max(25_000) }) }),
  results: z.array(result).max(25_000),
});
const log = z.object({ $schema: filled, version: z.literal("2.1.0"), runs: z.array(run).min(1).max(20) });
const request = z.object({
  commit_sha: filled,
  ref: z.string().regex(/^refs\/(heads|tags|pull)\/.+/),
  sarif: filled,
});

function categoryOf({ automationDetails }: Run): string {
  return automationDetails?.id?.replace(/\/?[^/]*$/, "") ?? "";
}

function processingErrors(state: State, commit: string, ref: string, sarif: Log): string[] {
  if (!commitOf(state, commit)) return ["commit not found"];
  if (/^refs\/pull\/\d+\/merge$/.test(ref) && !commitOf(state, `${commit}^2`)) {
    return ["ref is a pull request merge but commit_oid is not a merge commit"];
  }
  const issues = log.safeParse(sarif).error?.issues;
  if (issues) return issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  const repeated = new Set(sarif.runs.map(categoryOf)).size < sarif.runs.length;
  return repeated ? ["A delivery cannot contain multiple runs with the same category"] : [];
}

function upload(call: Call): Reply {
  const { state } = call;
  const { commit_sha: commit, ref, sarif: encoded } = parsed(request, call);
  const gzipped = Buffer.from(encoded, "base64");
  if (gzipped.length > 10_000_000) throw new Refusal(413, "Payload Too Large");
  let sarif: Log;
  try {
    sarif = JSON.parse(gunzipSync(gzipped).toString());
  } catch {
    throw new Refusal(400, "Could not decode the SARIF content. It must be gzipped, then Base64 encoded.");
  }
  const id = `upload-${state.nextId()}`;
  const errors = processingErrors(state, commit, ref, sarif);
  state.uploads.push({ id, commit, ref, errors, polls: 0 });
  for (const run of errors.length > 0 ? [] : sarif.runs) {
    state.analyses.push({
      id: state.nextId(),
      commit,
      ref,
      tool: run.tool.driver.name,
      category: categoryOf(run),
      run,
    });
  }
  return { status: 202, body: { id } };
}

function processing({ state, params }: Call): Reply {
  const upload = found(state.uploads.find(({ id }) => id === params.upload));
  if (upload.polls++ < state.settings.pendingPolls) return { body: { processing_status: "pending" } };
  const failed = upload.errors.length > 0;
  return { body: { processing_status: failed ? "failed" : "complete", errors: failed ? upload.errors : null } };
}

function analyses(call: Call): Reply {
  const [ref, tool] = ["ref", "tool_name"].map((name) => call.url.searchParams.get(name));
  if (call.state.analyses.length === 0) throw new Refusal(404, "no analysis found");
  const matching = call.state.analyses
    .filter((analysis) => (!ref || analysis.ref === ref) && (!tool || analysis.tool === tool))
    .map(({ id, commit, ref, category }) => ({ id, commit_sha: commit, ref, category, error: "" }));
  return paged(call, matching.reverse());
}

/** Only a subset of an upload comes back, without any custom property. */
function analysis({ state, params, accept }: Call): Reply {
  const { id, commit, run } = found(state.analyses.find(({ id }) => id === Number(params.analysis)));
  if (accept !== "application/sarif+json") return { body: { id, commit_sha: commit } };
  const results = run.results?.map(({ ruleId, level, message, locations, partialFingerprints }) => ({
    ruleId,
    level,
    message: { text: message.text },
    locations: locations?.slice(0, 1),
    partialFingerprints: { primaryLocationLineHash: partialFingerprints?.primaryLocationLineHash },
  }));
  const { name, rules } = run.tool.driver;
  const kept = { tool: { driver: { name, rules: rules?.map((item) => rule.parse(item)) } }, results };
  return { headers: { "content-type": accept }, body: { version: "2.1.0", runs: [kept] } };
}

const handlers = {
  "POST /code-scanning/sarifs": upload,
  "GET /code-scanning/sarifs/:upload": processing,
  "GET /code-scanning/analyses": analyses,
  "GET /code-scanning/analyses/:analysis": analysis,
};

export const scanningRoutes = Object.entries(handlers).map(
  ([route, handle]): Route => [
    route,
    "security-events",
    (call) => {
      if (call.state.settings.codeScanning) return handle(call);
      throw new Refusal(403, "Code Security must be enabled for this repository to use code scanning.");
    },
  ],
);
