import { expect, test } from "vitest";
import { WRITE_ALL } from "../../support/github/actors.js";
import { connect, failNext, samplePull } from "../../support/github/connect.js";

/** A comment's job, and a way to add finished jobs to the pull request's head. */
async function commented(workflow = "review") {
  const { server, pull } = await samplePull();
  const { env } = server.startJob({ commit: pull.baseCommit, event: "issue_comment", workflow });
  const finished = (options: { workflow?: string; name?: string; run?: number; event?: string } = {}) => {
    const started = server.startJob({ commit: pull.headCommit, ...options });
    started.job.state = "failure";
    return started;
  };
  const rerun = (permissions = WRITE_ALL) => connect(server, { env, permissions }).checks.rerun(pull.headCommit);
  return { server, finished, rerun };
}

test("re-runs only our job, in the newest pull request run of our workflow", async () => {
  const { server, finished, rerun } = await commented();
  finished();
  const { run } = finished();
  finished({ run, name: "lint" });
  finished({ event: "push" });
  finished({ workflow: "ci" });

  expect(await rerun()).toBe("started");
  expect(await rerun()).toBe("busy");
  expect(server.state.reruns).toEqual([{ run, job: "review" }]);
});

test("repeats the whole run where our job can't be told", async () => {
  const { server, finished, rerun } = await commented();
  const { run } = finished({ name: "first" });
  finished({ run, name: "second" });
  expect(await rerun()).toBe("started");
  expect(server.state.reruns).toEqual([{ run }]);
});

test("a workflow for comments finds the job by name, and starts no other", async () => {
  const { server, finished, rerun } = await commented("comments");
  finished({ workflow: "ci", name: "test" });
  expect(await rerun()).toBe("none");
  const { run } = finished();
  expect(await rerun()).toBe("started");
  expect(server.state.reruns).toEqual([{ run, job: "review" }]);
});

test("names the permission, and starts one re-run though its answer is lost", async () => {
  const { server, finished, rerun } = await commented();
  finished();
  await expect(rerun({ actions: "read" })).rejects.toThrow("`actions: write`");
  failNext(server, "POST /actions/jobs/:job/rerun", "done-502");
  expect(await rerun()).toBe("started");
  expect(server.state.reruns).toHaveLength(1);
});

test("our job goes by its check's name, or by its key where jobs can't be read", async () => {
  const { server, pull } = await samplePull();
  const { run, ...job } = server.startJob({ commit: pull.headCommit, name: "Review (api)" });
  server.startJob({ commit: pull.headCommit, name: "Review (web)", run });
  const env = { ...job.env, GITHUB_JOB: "review" };

  expect(await connect(server, { env }).checks.ownJob()).toEqual({ run, name: "Review (api)" });
  expect(await connect(server, { env, permissions: {} }).checks.ownJob()).toEqual({ run, name: "review" });
  expect(await connect(server).checks.ownJob()).toBeUndefined();
});
