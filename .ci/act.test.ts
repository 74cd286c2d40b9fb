import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { bundleDir } from "../__tests__/support/bundle.js";
import { startGitHubServer } from "../__tests__/support/github/server.js";
import type { Script } from "../__tests__/support/messages-script.js";
import { startMessagesServer } from "../__tests__/support/messages-server.js";
import { createRepo, gitEnv, type TestRepo, tempFolder } from "../__tests__/support/repo.js";
import { ACTION, yamlBlocksIn } from "./documents.js";
import { plantedRepo, plantedScript } from "./planted.js";
import { execute, tool } from "./tools.js";

const [workflow = ""] = yamlBlocksIn("README.md");
const actionDir = dirname(bundleDir);
copyFileSync("action.yml", join(actionDir, "action.yml"));

/** Runs the workflow on this machine, without Docker, for a pull request from the branch `feature`. */
async function act(node: number, repo: TestRepo, script?: Script) {
  const [github, model] = await Promise.all([startGitHubServer(repo), startMessagesServer({ script })]);
  onTestFinished(model.close);
  const pull = github.openPull("feature");
  const checkout = github.checkout(pull);
  const home = tempFolder();
  const file = (name: string, content: string) => {
    writeFileSync(join(home, name), content);
    return join(home, name);
  };
  const pull_request = github.pullJson(pull);
  const event = { action: "opened", number: pull.number, pull_request, repository: pull_request.base.repo };
  const versions = file("versions", "");
  const probe = file("probe.cjs", `require("fs").appendFileSync(${JSON.stringify(versions)}, process.version);`);
  const env = { ...github.env, ANTHROPIC_BASE_URL: model.url, NODE_OPTIONS: `--require ${probe}` };
  const { code, output } = await execute(
    tool("programs/bin/act"),
    [
      [
        "pull_request",
        "--workflows",
        file("review.yml", workflow),
        "--eventpath",
        file("event.json", JSON.stringify(event)),
      ],
      [
        "--platform",
        "ubuntu-latest=-self-hosted",
        "--action-offline-mode",
        "--no-cache-server",
        "--container-daemon-socket",
        "-",
      ],
      ["--local-repository", `${ACTION}=${actionDir}`],
      ["--secret", `ANTHROPIC_API_KEY=${model.key}`, "--secret", `GITHUB_TOKEN=${github.token()}`],
      ...Object.entries(env).map(([name, value]) => ["--env", `${name}=${value}`]),
    ].flat(),
    {
      cwd: checkout.root,
      env: {
        ...gitEnv,
        HOME: home,
        PATH: tool(`node${node}/bin`) + delimiter + gitEnv.PATH,
        ACT_DISABLE_VERSION_CHECK: "1",
      },
    },
  );
  expect(readFileSync(versions, "utf8"), output).toMatch(new RegExp(`^v${node}\\.`));
  expect(model.refusals).toEqual([]);
  expect(model.requestsFor("lane:security"), output).not.toEqual([]);
  return { code, output, pull, analyses: github.state.analyses };
}

describe.for([20, 24])("on Node %i", (node) => {
  test("a P0 fails the job, with comments, one summary and an upload", async () => {
    const { code, output, pull, analyses } = await act(node, plantedRepo(), plantedScript);
    expect(code, output).toBe(1);
    expect(output).toContain("verdict=blocked");
    expect(pull.threads).toHaveLength(4);
    expect(pull.comments).toHaveLength(1);
    expect(analyses).toHaveLength(1);
  });

  test("a clean change passes", async () => {
    const repo = createRepo({ "a.js": "one();\n" });
    repo.branch("feature").commit({ "a.js": "two();\n" });
    const { code, output, pull } = await act(node, repo);
    expect(code, output).toBe(0);
    expect(output).toContain("verdict=pass");
    expect(pull.comments).toHaveLength(1);
  });
});
