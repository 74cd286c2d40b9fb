import type { ChildProcess } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { runCli } from "../support/bundle.js";
import { verdict } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { injectionFound, sampleRepo } from "./sample.js";

const server = await startMessagesServer();
const { env } = server;
afterAll(() => server.close());

const written = (cwd: string) => JSON.parse(readFileSync(join(cwd, ".git/review-loop/output/review.json"), "utf8"));

// Windows ends a process outright instead of delivering a signal to it.
describe.skipIf(process.platform === "win32")("a cancelled run", () => {
  it.each(["SIGINT", "SIGTERM"] as const)("writes what it knows at %s, and the next run resumes", async (signal) => {
    const cwd = sampleRepo().root;
    let command: ChildProcess | undefined;
    server.reset({
      ...injectionFound,
      "verify:": () => {
        command?.kill(signal);
        return { fault: "stall" };
      },
    });
    const onStart = (child: ChildProcess) => {
      command = child;
    };
    const stopped = await runCli(["--lanes", "security"], { cwd, env, onStart });
    expect(stopped).toMatchObject({ code: 3, stdout: expect.stringContaining(`(${signal})`) });
    expect(written(cwd)).toMatchObject({ verdict: "incomplete", findings: [{ status: "unconfirmed" }] });

    const { evidence } = written(cwd).findings[0];
    server.reset({ "verify:": verdict("verified", { priority: "P0", evidence }) });
    expect((await runCli(["--lanes", "security"], { cwd, env })).code).toBe(1);
    expect(server.requestsFor("lane:")).toEqual([]);
  });
});

it("stops at the timeout that the settings file gives", async () => {
  const cwd = sampleRepo({ ".github/review-loop.yml": "timeout: 1s\n" }).root;
  server.reset({ "": { fault: "stall" } });
  const run = await runCli([], { cwd, env });
  expect(run.code).toBe(3);
  expect(written(cwd)).toMatchObject({
    verdict: "incomplete",
    reason: expect.stringContaining("timeout of 1 second."),
    files: [{ path: "src/find.js", status: "unreviewed" }],
  });
});

it("keeps its files and exit code when both pipes are closed", async () => {
  const cwd = sampleRepo().root;
  server.reset();
  const onStart = (child: ChildProcess) => {
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  expect((await runCli([], { cwd, env, onStart })).code).toBe(0);
  expect(written(cwd).verdict).toBe("pass");
});
