import { expect, test } from "vitest";
import { annotations } from "../../src/render/annotations.js";
import { CANARY, expectInert } from "../support/markdown.js";
import { busyReview, knownSecrets, sampleFile, sampleFinding, sampleReview } from "../support/reviews.js";

const secrets = knownSecrets(CANARY);

test("one annotation for each verified finding", () => expect(annotations(busyReview(), secrets)).toMatchSnapshot());

test("a finding on a deleted file names it in the message alone", () => {
  const { change } = sampleReview();
  const files = [sampleFile("gone.ts", { kind: "deleted" })];
  const findings = [sampleFinding({ path: "gone.ts", side: "base", priority: "P3", evidence: [] })];
  const [annotation] = annotations(sampleReview({ change: { ...change, files }, findings }), secrets);
  expect(annotation).toMatchObject({ level: "notice", message: expect.stringContaining("gone.ts:14 before") });
  expect(annotation).not.toHaveProperty("file");
});

test("a message is inert and within the runner's limit", () => {
  const findings = [sampleFinding({ failurePath: `::error::${CANARY}\n`.repeat(500) })];
  const [{ message } = { message: "" }] = annotations(sampleReview({ findings }), secrets);
  expectInert(message);
  expect(message).toContain("[REDACTED]");
  expect(message.length).toBeLessThanOrEqual(4_096);
});
