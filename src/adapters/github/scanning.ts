import { gzipSync } from "node:zlib";
import * as z from "zod";
import { type Alert, type Analysis, failedWith, GitHubError, type Scanning } from "../../core/github.js";
import type { Client } from "./client.js";

const MAX_GZIPPED_BYTES = 10_000_000;

const analysisSchema = z.object({
  id: z.number(),
  commit_sha: z.string(),
  category: z.string().nullish(),
  error: z.string().nullish(),
});

const resultSchema = z.object({
  ruleId: z.string().optional(),
  rule: z.object({ id: z.string().optional() }).optional(),
  level: z.string().default("warning"),
  message: z.object({ text: z.string() }),
  locations: z.array(
    z.object({
      physicalLocation: z.object({
        artifactLocation: z.object({ uri: z.string() }),
        region: z.object({ startLine: z.number().optional(), endLine: z.number().optional() }).optional(),
      }),
    }),
  ),
  partialFingerprints: z.object({ primaryLocationLineHash: z.string().optional() }).optional(),
});

const runSchema = z.object({
  results: z.array(resultSchema).default([]),
});

// Octokit parses only `application/json`, and hands over any other type as text or bytes.
const sarifSchema = z.preprocess(
  (body) => (body instanceof ArrayBuffer || typeof body === "string" ? JSON.parse(asText(body)) : body),
  z.object({ runs: z.array(runSchema) }),
);

export function createScanning(client: Client): Scanning {
  const needs = "security-events: read";
  return {
    async upload({ commit, ref, sarif }): Promise<string> {
      const gzipped = gzipSync(sarif);
      if (gzipped.length > MAX_GZIPPED_BYTES) {
        throw new GitHubError("invalid", "The SARIF file is over GitHub's limit of 10 MB. Set `upload-sarif: false`.");
      }
      const { id } = await client.rest({
        doing: "upload the SARIF file",
        needs: "security-events: write",
        ifInvalid: "Set `upload-sarif: false` to go without it.",
        route: "POST /repos/{owner}/{repo}/code-scanning/sarifs",
        params: { commit_sha: commit, ref, sarif: gzipped.toString("base64") },
        schema: z.object({ id: z.string() }),
        write: "create",
      });
      return id;
    },
    processing: (sarif_id) =>
      client.rest({
        doing: "check the SARIF upload's processing",
        needs,
        route: "GET /repos/{owner}/{repo}/code-scanning/sarifs/{sarif_id}",
        params: { sarif_id },
        schema: z
          .object({
            processing_status: z.enum(["pending", "complete", "failed"]),
            errors: z.array(z.string()).nullish(),
          })
          .transform(({ processing_status, errors }) => ({ status: processing_status, errors: errors ?? [] })),
      }),
    async lastAnalysis({ ref, tool, category }): Promise<Analysis | undefined> {
      const wanted = withoutSlash(category);
      const pages = client.pages({
        doing: "list the earlier analyses",
        needs,
        route: "GET /repos/{owner}/{repo}/code-scanning/analyses",
        params: { ref, tool_name: tool },
        schema: z.array(analysisSchema),
      });
      try {
        for await (const page of pages) {
          const found = page.find((analysis) => !analysis.error && withoutSlash(analysis.category ?? "") === wanted);
          if (found) return { id: found.id, commit: found.commit_sha, category: wanted };
        }
      } catch (error) {
        // A repository without any analysis answers 404.
        if (!failedWith(error, "missing")) throw error;
      }
      return undefined;
    },
    async alerts(analysis_id): Promise<Alert[]> {
      const { runs } = await client.rest({
        doing: "read the earlier analysis",
        needs,
        route: "GET /repos/{owner}/{repo}/code-scanning/analyses/{analysis_id}",
        params: { analysis_id, headers: { accept: "application/sarif+json" } },
        schema: sarifSchema,
      });
      return runs.flatMap(alertsOf);
    },
  };
}

function alertsOf({ results }: z.infer<typeof runSchema>): Alert[] {
  return results.flatMap((result) => {
    const ruleId = result.ruleId ?? result.rule?.id;
    const place = result.locations[0]?.physicalLocation;
    if (!ruleId || !place) return [];
    const line = place.region?.startLine ?? 1;
    return {
      ruleId,
      level: result.level,
      message: result.message.text,
      path: pathOf(place.artifactLocation.uri),
      line,
      endLine: place.region?.endLine ?? line,
      lineHash: result.partialFingerprints?.primaryLocationLineHash,
    };
  });
}

/** A path that comes back already decoded can hold a bare percent sign. */
function pathOf(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

function asText(body: string | ArrayBuffer): string {
  return typeof body === "string" ? body : Buffer.from(body).toString();
}

function withoutSlash(category: string): string {
  return category.replace(/\/$/, "");
}
