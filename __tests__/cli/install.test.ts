import { exec } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { bundleDir } from "../support/bundle.js";
import { startMessagesServer } from "../support/messages-server.js";
import { createRepo, gitEnv, tempFolder } from "../support/repo.js";
import { BRIEFLY, sampleRepo } from "./sample.js";

// What a fresh clone holds for these commands: the committed bundle, and no node_modules.
const clone = createRepo();
const home = tempFolder();
beforeAll(() => {
  for (const path of ["package.json", "package-lock.json", "action.yml", ".gitattributes", "scripts"]) {
    cpSync(new URL(`../../${path}`, import.meta.url), join(clone.root, path), { recursive: true });
  }
  cpSync(bundleDir, join(clone.root, "dist"), { recursive: true });
  clone.git("config", "core.compression", "0");
  clone.commit();
});

/** Through a shell, since npm and the commands that it installs are scripts on Windows. Rejects unless it exits 0. */
function shell(command: string, cwd: string, env: Record<string, string> = {}) {
  const offline = { npm_config_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };
  const folders = { HOME: home, USERPROFILE: home, TMPDIR: home, TEMP: home, npm_config_cache: join(home, "cache") };
  return promisify(exec)(command, { cwd, env: { ...gitEnv, ...offline, ...folders, ...env } });
}

it.each([
  [
    "npm pack's tarball",
    async (folder: string) => {
      const { stdout } = await shell(`npm pack --silent "${clone.root}"`, folder);
      return join(folder, stdout.trim());
    },
  ],
  ["a git URL", async () => `git+${clone.url}`],
])("installs from %s, alone and offline, and reviews a repository", async (_, source) => {
  const folder = tempFolder();
  await shell(`npm install --prefix . "${await source(folder)}"`, folder);
  expect(readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["review-loop"]);

  const server = await startMessagesServer();
  onTestFinished(() => server.close());
  const command = join(folder, "node_modules", ".bin", "review-loop");
  const { stdout } = await shell(`"${command}" ${BRIEFLY.join(" ")} --format json`, sampleRepo().root, server.env);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: "pass", files: [{ path: "src/find.js", status: "reviewed" }] });
});

describe("npm run demo", () => {
  it("finds what the built-in checks can without a key, and says that only they ran", async () => {
    const { stdout, stderr } = await shell("npm run demo", clone.root);
    expect(stderr).toContain("only the built-in checks run");
    expect(stdout).toContain("src/config.js:1");
    expect(stdout).toContain(".github/workflows/greet.yml:7");
    expect(stdout).toContain("Blocked: ");
  });

  it("sends the planted defects to the lanes when there is a key", async () => {
    const server = await startMessagesServer();
    onTestFinished(() => server.close());
    await shell("node scripts/demo.mjs", clone.root, server.env);
    expect(server.refusals).toEqual([]);
    for (const lane of ["correctness", "security", "performance", "tests"]) {
      expect(server.requestsFor(`lane:${lane}`)[0]?.text).toContain("page * 20");
    }
  });
});
