import * as z from "zod";
import { failedWith, type History, type Issue, isBot, type Pull, type Pulls } from "../../core/github.js";
import type { Client } from "./client.js";

const MAX_ISSUES = 5;
const MENTION = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see|part of):?\s+#(\d+)\b/gi;

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");
const objectId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/);
const issueSchema = z.object({ number: z.number(), title: text, body: text });
const end = z.object({ ref: z.string(), sha: objectId, repo: z.object({ full_name: z.string() }).nullish() });

export function createPulls(client: Client): Pulls {
  const { owner, repo } = client.repository;
  const needs = "pull-requests: read";
  const pullSchema = z
    .object({
      number: z.number(),
      html_url: text,
      state: z.string(),
      merged: z.boolean().nullish(),
      merged_at: z.string().nullish(),
      draft: z.boolean().nullish(),
      user: z.object({ login: z.string(), type: z.string().optional() }).nullish(),
      title: text,
      body: text,
      base: end,
      head: end,
    })
    .transform(({ base, head, user, ...pull }): Pull => {
      const login = user?.login ?? "ghost";
      const closed = pull.merged || pull.merged_at ? "merged" : "closed";
      return {
        number: pull.number,
        url: pull.html_url,
        state: pull.state === "open" ? "open" : closed,
        draft: pull.draft ?? false,
        fork: head.repo?.full_name.toLowerCase() !== (base.repo?.full_name ?? `${owner}/${repo}`).toLowerCase(),
        author: { login, bot: user?.type === "Bot" || isBot(login) },
        title: pull.title,
        body: pull.body,
        base: { branch: base.ref, commit: base.sha },
        head: { branch: head.ref, commit: head.sha },
      };
    });

  return {
    get: (pull_number) =>
      client.rest({
        doing: `read pull request #${pull_number}`,
        needs,
        route: "GET /repos/{owner}/{repo}/pulls/{pull_number}",
        params: { pull_number },
        schema: pullSchema,
      }),
    commitMessages: (pull_number) =>
      client.list({
        doing: "list the pull request's commits",
        needs,
        route: "GET /repos/{owner}/{repo}/pulls/{pull_number}/commits",
        params: { pull_number },
        schema: z.array(z.object({ commit: z.object({ message: text }) }).transform(({ commit }) => commit.message)),
      }),
    linkedIssues: (pull) => linkedIssues(client, pull),
    files: (pull_number) =>
      client.list({
        doing: "list the pull request's files",
        needs,
        route: "GET /repos/{owner}/{repo}/pulls/{pull_number}/files",
        params: { pull_number },
        schema: z.array(
          z
            .object({ filename: z.string(), previous_filename: z.string().nullish(), patch: z.string().nullish() })
            .transform((file) => ({
              path: file.filename,
              renamedFrom: file.previous_filename ?? undefined,
              patch: file.patch ?? undefined,
            })),
        ),
      }),
    ofCommit: (commit_sha) =>
      client.list({
        doing: "find the commit's pull request",
        needs,
        route: "GET /repos/{owner}/{repo}/commits/{commit_sha}/pulls",
        params: { commit_sha },
        schema: z.array(pullSchema),
      }),
    async ofBranch(branch, from = owner): Promise<Pull | undefined> {
      const pulls = await client.list({
        doing: `find the pull request of ${branch}`,
        needs,
        route: "GET /repos/{owner}/{repo}/pulls",
        params: { head: `${from}:${branch}`, state: "open" },
        schema: z.array(pullSchema),
      });
      // GitHub ignores a filter that it can't make sense of.
      return pulls.find(({ head }) => head.branch === branch);
    },
  };
}

/** GitHub links issues only for pull requests into the default branch, so the description's mentions count too. */
async function linkedIssues(client: Client, pull: Pull): Promise<Issue[]> {
  const purpose = { doing: "read the linked issues", needs: "issues: read" };
  const linked = await client
    .graphql({
      ...purpose,
      query: `query LinkedIssues($owner: String!, $repo: String!, $pull: Int!) {
        repository(owner: $owner, name: $repo) { pullRequest(number: $pull) {
          closingIssuesReferences(first: ${MAX_ISSUES}) { nodes { number title body } }
        } }
      }`,
      variables: { ...client.repository, pull: pull.number },
      schema: z.object({
        repository: z.object({
          pullRequest: z.object({
            closingIssuesReferences: z.object({ nodes: z.array(issueSchema.nullable()) }).nullable(),
          }),
        }),
      }),
    })
    .then(
      (data) => data.repository.pullRequest.closingIssuesReferences?.nodes.filter((issue) => issue !== null) ?? [],
      (): Issue[] => [],
    );

  const mentioned = new Set([...`${pull.title}\n${pull.body}`.matchAll(MENTION)].map((match) => Number(match[1])));
  for (const { number } of [pull, ...linked]) mentioned.delete(number);
  const others = await Promise.allSettled(
    [...mentioned].slice(0, MAX_ISSUES - linked.length).map((issue_number) =>
      client.rest({
        ...purpose,
        route: "GET /repos/{owner}/{repo}/issues/{issue_number}",
        params: { issue_number },
        schema: issueSchema,
      }),
    ),
  );
  return [...linked, ...others.flatMap((issue) => (issue.status === "fulfilled" ? [issue.value] : []))];
}

export function createHistory(client: Client): History {
  const needs = "contents: read";
  return {
    async tip(branch): Promise<string | undefined> {
      try {
        // Under `heads/`, a tag of the same name can't stand in for the branch.
        const { object } = await client.rest({
          doing: `read the tip of ${branch}`,
          needs,
          route: `GET /repos/{owner}/{repo}/git/ref/heads/${branch.split("/").map(encodeURIComponent).join("/")}`,
          schema: z.object({ object: z.object({ sha: objectId }) }),
        });
        return object.sha;
      } catch (error) {
        if (failedWith(error, "missing")) return undefined;
        throw error;
      }
    },
    async mergeBase(base, head): Promise<string> {
      const compared = await client.rest({
        doing: `find the merge base of ${base.slice(0, 7)} and ${head.slice(0, 7)}`,
        needs,
        route: "GET /repos/{owner}/{repo}/compare/{base}...{head}",
        params: { base, head, per_page: 1 },
        schema: z.object({ merge_base_commit: z.object({ sha: objectId }) }),
      });
      return compared.merge_base_commit.sha;
    },
  };
}
