import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createSecrets } from "../../src/adapters/secrets.js";
import type { Receipt } from "../../src/core/receipt.js";
import { composeSummary } from "../../src/github/summary.js";
import { digest } from "../../src/lib/digest.js";
import { decodeReceipt, encodeReceipt } from "../../src/receipt/codec.js";
import { groupRecords, recordsIn } from "../../src/receipt/groups.js";
import { findings } from "../support/messages-script.js";
import { changed, filler, usePipeline } from "../support/pipeline.js";

const { run, firstReceipt } = usePipeline({ settings: { lanes: "correctness", "max-cost": 100 } });
const pathOf = (index) => `services/area${index % 37}/config/${digest(index).slice(0, 32)}.json`;
const many = (count, text = (index) => `{ "id": ${index} }\n`) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [pathOf(index), text(index)]));
/** In a small room, a hundred files are grouped as thousands are in a comment. */
const storedIn = (room, receipt) => decodeReceipt(encodeReceipt(receipt, room));
const largestGroup = ({ groups }: Receipt) => Math.max(...groups.map(({ dependsOn }) => dependsOn.split(",").length));
const having = (status, { files }) => files.filter((file) => file.status === status).map(({ path }) => path);

describe("a change too large for a record of each file", () => {
  it.each([
    [900, 1],
    [5000, 8],
  ])("of %i files fits a comment in groups of at most %i", async (count, most) => {
    const receipt = await firstReceipt(changed({}, many(1)));
    const files = Array.from({ length: count }, (_, index) => ({
      ...receipt.files[0],
      path: pathOf(index),
      head: receipt.files[0].head.replace(/\w{40}/, digest([index]).slice(0, 40)),
    }));
    const stored = decodeReceipt(composeSummary({ ...receipt, files }, createSecrets(), () => "").receipt);
    expect(stored.files).toBeUndefined();
    expect(stored.groups.flatMap(({ dependsOn }) => dependsOn.split(","))).toHaveLength(count);
    expect(largestGroup(stored)).toBeLessThanOrEqual(most);
  });

  it.each([
    [1, 5000],
    [8, 1400],
  ])("in groups of %i has no more than that read again after a push to one file", async (size, room) => {
    const repo = changed({}, many(100));
    const earlier = storedIn(room, await firstReceipt(repo));
    expect([earlier.files, largestGroup(earlier)]).toEqual([undefined, size]);
    repo.commit({ [pathOf(50)]: "{}\n" });
    const next = await run(repo, { earlier });
    expect(next.verdict).toBe("pass");
    expect(having("reviewed", next)).toContain(pathOf(50));
    expect(having("reused", next).length).toBeGreaterThanOrEqual(100 - size);
  });

  it("and for one run's budget is finished by the next runs, each file read once", async () => {
    const repo = changed(
      {},
      many(120, (index) => `{ "id": ${index}, "notes": [\n${`"${"word ".repeat(30)}",\n`.repeat(22)}""] }\n`),
    );
    const script = { "lane:": { ...findings(), usage: { output_tokens: 20_000 } } };
    const verdicts = [];
    const read = [];
    let earlier: Receipt;
    while (verdicts.length < 6 && verdicts.at(-1) !== "pass") {
      const next = await run(repo, { settings: { "max-cost": 2.5 }, script, earlier });
      verdicts.push(next.verdict);
      read.push(...having("reviewed", next));
      earlier = storedIn(1800, next.receipt);
      expect(largestGroup(earlier)).toBeGreaterThan(1);
    }
    expect([verdicts[0], verdicts.at(-1)]).toEqual(["incomplete", "pass"]);
    expect([read.length, new Set(read).size]).toEqual([120, 120]);
  });

  it.each([
    ["keeps its links", 2000, undefined],
    ["has no room for its links", 900, true],
  ])("and that %s is read again where a dependency changes on the base", async (_, maxChars, unlinked) => {
    const names = Array.from({ length: 60 }, (_, index) => `rate${index}`);
    const repo = changed(
      Object.fromEntries(names.map((name) => [`rates/${name}.js`, `export function ${name}Of() {\n  return 1;\n}\n`])),
      Object.fromEntries(names.map((name) => [`uses/${name}.js`, filler(name, 1)])),
    );
    const receipt = await firstReceipt(repo);
    const blobs = repo.git("ls-tree", "-r", "main", "rates").split("\n");
    const tree = new Map(blobs.map((row) => [row.split("\t")[1], row.split(/\s/)[2]]));
    const files = receipt.files.map((record) => {
      const path = record.path.replace("uses", "rates");
      return { ...record, dependsOn: { [path]: tree.get(path) } };
    });
    const earlier = storedIn(maxChars, { ...receipt, files });
    expect(earlier.groups[0].unlinked).toBe(unlinked);
    repo.switch("main").commit({ "rates/rate7.js": "" });
    repo.switch("work").git("rebase", "--quiet", "main");
    const reread = having("reviewed", await run(repo, { earlier }));
    expect(reread).toContain("uses/rate7.js");
    expect(reread.length).toBeLessThanOrEqual(unlinked ? 60 : 4);
  });
});

describe("a group", () => {
  const paths = Array.from({ length: 24 }, (_, index) => `src/${String(index).padStart(2, "0")}.js`);
  const blobs = fc.array(fc.constantFrom("a", "a", "a", "a", "a", "b", ""), { minLength: 24, maxLength: 24 });
  const stampsOf = (tree) => {
    const present = paths.filter((_, index) => tree[index]);
    return {
      reviewable: present.map((path) => ({ path, head: tree[paths.indexOf(path)] })),
      headPaths: () => present,
      blobsOf: (some) => Object.fromEntries(some.map((path) => [path, tree[paths.indexOf(path)]])),
    };
  };
  const reading = fc.record({ unread: fc.nat(5), owed: fc.nat(5), needs: fc.subarray(paths, { maxLength: 1 }) });
  const readings = fc.array(reading, { minLength: 24, maxLength: 24 });
  const recordsOf = (stamps, read) =>
    stamps.reviewable.flatMap((stamp, index) => {
      const { unread, owed, needs } = read[index];
      const state = { owed: owed === 0 ? ["adversary"] : undefined, afterGap: read[index - 1]?.unread === 0 };
      return unread === 0 ? [] : { ...stamp, ...state, dependsOn: stamps.blobsOf(needs) };
    });
  const essence = ({ path, head, owed, dependsOn }) => [
    path,
    head,
    owed,
    Object.entries(dependsOn).filter(([, blob]) => blob),
  ];

  it("gives back every record while nothing changes", () => {
    const property = fc.property(blobs, readings, fc.integer({ min: 1, max: 8 }), (tree, read, size) => {
      const records = recordsOf(stampsOf(tree), read);
      const opened = recordsIn({ groups: groupRecords(records, size) }, stampsOf(tree));
      expect(opened.map(essence)).toEqual(records.map(essence));
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  it("never vouches for a file that was not read as it is, even when its keys point elsewhere", () => {
    let vouched = 0;
    const property = fc.property(blobs, blobs, readings, fc.nat(2), (before, after, read, shift) => {
      const records = recordsOf(stampsOf(before), read);
      const groups = groupRecords(records, 2).map((group, index, all) => ({
        ...group,
        first: all[(index + shift) % all.length].first,
      }));
      for (const record of recordsIn({ groups }, stampsOf(after))) {
        vouched++;
        const { dependsOn, ...earlier } = records.find(({ path }) => path === record.path);
        expect([record.head, record.owed]).toEqual([earlier.head, earlier.owed]);
        expect(dependsOn).toEqual(stampsOf(after).blobsOf(Object.keys(dependsOn)));
      }
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
    expect(vouched).toBeGreaterThan(100);
  });
});
