import { expect, it } from "vitest";
import { inputOf } from "../../src/agent/tool.js";
import { findingsSchema } from "../../src/core/answers.js";
import { claim } from "../support/pipeline.js";

const tool = { name: "submit_findings", description: "", schema: findingsSchema };
const read = (input: unknown) => findingsSchema.safeParse(inputOf({ id: "1", name: tool.name, input }, tool)).data;
// The quote is JSON too, and must stay text.
const found = claim("a.json", 3, '["x"]');
const answer = { findings: [found], missingTests: ["The empty case."] };
const json = JSON.stringify;

it.each([
  ["a list as JSON text", { ...answer, findings: json([found]) }],
  ["a fenced list", { ...answer, findings: `\`\`\`json\n${json([found])}\n\`\`\`` }],
  ["a fence in capitals", { ...answer, findings: `\`\`\`JSON\n${json([found])}\n\`\`\`` }],
  ["a whole call", { name: tool.name, arguments: answer }],
  ["a whole call with its arguments as text", { tool: tool.name, arguments: json(answer) }],
  ["the whole answer as text", json(json(answer))],
  ["the answer under one key", { parameters: answer }],
  ["the answer as text under one key", { input: json(answer) }],
  ["a list under one key", { ...answer, findings: { item: [found] } }],
  ["lone items for lists", { findings: found, missingTests: "The empty case." }],
  ["text deep inside", { ...answer, findings: [json({ ...found, line: "3", evidence: json(found.evidence) })] }],
])("reads %s", (_, input) => {
  expect(read(input)).toEqual(answer);
});

it.each([[[found]], [json([found])]])("reads a bare list as the findings", (input) => {
  expect(read(input)).toEqual({ ...answer, missingTests: [] });
});

it("refuses a fence that never closes, however long its label", () => {
  expect(read(`\`\`\`json${"a".repeat(1_000_000)}`)).toBeUndefined();
});

it("reads no beginning of a wrapped list", () => {
  for (const [field, whole] of Object.entries({ findings: json([found, found]), missingTests: json(["a", "b"]) })) {
    for (let end = 0; end < whole.length; end++)
      expect(read({ ...answer, [field]: whole.slice(0, end) })).toBeUndefined();
  }
});

it.each([
  {},
  { findings: "none" },
  { findings: "null" },
  { findings: {} },
  { findings: { errors: [] } },
  { a: { findings: [] }, b: answer },
  { name: "read_file", arguments: { findings: [] } },
  "[]",
])("never takes %j for an all-clear", (input) => {
  expect(read(input)).toBeUndefined();
});
