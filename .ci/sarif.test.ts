import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCli } from "../__tests__/support/bundle.js";
import { startMessagesServer } from "../__tests__/support/messages-server.js";
import { createRepo, tempFolder } from "../__tests__/support/repo.js";
import { plantedRepo, plantedScript } from "./planted.js";
import { execute, tool } from "./tools.js";

/** The multitool exits 0 on an invalid file, so its report is what counts. */
async function errorsIn(sarif: string): Promise<string[]> {
  const cwd = tempFolder();
  writeFileSync(join(cwd, "review.sarif"), sarif);
  // That rule would visit every address in the file.
  const offline = { "SARIF2006.UrisShouldBeReachable.Options": { RuleEnabled: "Disabled" } };
  writeFileSync(join(cwd, "config.json"), JSON.stringify(offline));
  const { code, output } = await execute(
    tool("node_modules/@microsoft/sarif-multitool-linux/Sarif.Multitool"),
    [
      "validate",
      "review.sarif",
      "--rule-kind",
      "Sarif;Gh",
      "--level",
      "Error",
      "--config",
      "config.json",
      "--output",
      "report.sarif",
    ],
    { cwd, env: { DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1", HOME: cwd } },
  );
  expect(code, output).toBe(0);
  expect(output).toContain("1 files scanned");
  const [{ results = [] }] = JSON.parse(readFileSync(join(cwd, "report.sarif"), "utf8")).runs;
  return results.map(({ ruleId, message }) => `${ruleId}: ${JSON.stringify(message)}`);
}

test("a review with findings from the model and from the built-in checks", async () => {
  const model = await startMessagesServer({ script: plantedScript });
  onTestFinished(model.close);
  const args = ["main..feature", "--format", "sarif", "--max-lines", "1"];
  const { code, stdout, stderr } = await runCli(args, { cwd: plantedRepo().root, env: model.env });
  expect(code, stderr).toBe(1);
  const log = JSON.parse(stdout);
  expect(log.runs[0].results.map(({ ruleId }) => ruleId).sort()).toEqual([
    "access",
    "correctness/conflict-marker",
    "security",
    "security/secret",
    "standards/size",
  ]);
  expect(await errorsIn(stdout)).toEqual([]);

  // GitHub alone insists on a location, so this shows that its rules are in force.
  delete log.runs[0].results[0].locations;
  expect(await errorsIn(JSON.stringify(log))).toContainEqual(expect.stringMatching(/^GH/));
});

test("a clean review", async () => {
  const repo = createRepo({ "a.js": "one();\n" });
  repo.branch("feature").commit({ "a.js": "two();\n" });
  const { code, stdout, stderr } = await runCli(["main..feature", "--format", "sarif", "--model", "none"], {
    cwd: repo.root,
  });
  expect(code, stderr).toBe(0);
  expect(await errorsIn(stdout)).toEqual([]);
});
