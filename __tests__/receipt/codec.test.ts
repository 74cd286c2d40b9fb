import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { mergeReceipts, receiptSchema } from "../../src/core/receipt.js";
import { digest } from "../../src/lib/digest.js";
import { decodeReceipt, encodeReceipt } from "../../src/receipt/codec.js";

const noise = (seed, length) =>
  Array.from({ length: Math.ceil(length / 64) }, (_, i) => digest([seed, i]))
    .join("")
    .slice(0, length);
const finding = (index, fields = {}) => {
  const path = `src/file${index}.ts`;
  return {
    ...{ id: noise(index, 8), path, line: 1, endLine: 1, priority: "P0", category: "security", confidence: "high" },
    ...{ status: "verified", lanes: ["security"], title: `Defect ${index}`, reason: noise(`r${index}`, 300) },
    ...{ failurePath: noise(`f${index}`, 900), impact: "Harm.", correction: "Mend it." },
    evidence: [{ path, line: 1, quote: `call${index}();` }],
    history: { basis: { [path]: noise(`b${index}`, 40) }, inChange: [path], seen: noise(`s${index}`, 24) },
    ...fields,
  };
};
const receipt = (files, findings, rest = {}) =>
  receiptSchema.parse({
    ...{
      version: 1,
      policy: noise("p", 64),
      change: noise("c", 64),
      head: noise("h", 40),
      complete: true,
      spend: { a: 1.5 },
    },
    files: Array.from({ length: files }, (_, i) => ({
      path: `src/file${i}.ts`,
      head: `100644:${noise(i, 40)}`,
      dependsOn: {},
    })),
    overview: { intent: "Do it.", questions: [], missingTests: [], strengths: [] },
    findings,
    ...rest,
  });
const many = (count) => Array.from({ length: count }, (_, index) => finding(index));

describe("a receipt", () => {
  const small = receipt(30, many(3));
  const payload = encodeReceipt(small, 30_000);

  it("comes back whole when it fits", () => {
    expect(decodeReceipt(payload)).toEqual(small);
  });

  it("keeps, however short of room, each other file in which a finding was claimed", () => {
    const crowded = receipt(0, [finding(0, { merged: [finding(0), finding(1), finding(1)] })]);
    const [kept] = decodeReceipt(encodeReceipt(crowded, 900))?.findings ?? [];
    expect(kept.merged?.map(({ path }) => path)).toEqual(["src/file1.ts"]);
  });

  it("groups 3,000 files, then gives up prose, but neither its digest nor an open finding", () => {
    for (const count of [3, 200]) {
      const large = receipt(3000, many(count));
      const encoded = encodeReceipt(large, 30_000);
      const decoded = decodeReceipt(encoded);
      expect(encoded.length).toBeLessThanOrEqual(30_000);
      expect(decoded).toMatchObject({ policy: large.policy, change: large.change, complete: true, spend: large.spend });
      expect(decoded.groups.flatMap(({ dependsOn }) => dependsOn.split(","))).toHaveLength(3000);
      expect(decoded.findings.map(({ id }) => id).sort()).toEqual(large.findings.map(({ id }) => id).sort());
    }
  });

  it("shortens closed findings before it drops any, and never inside a character", () => {
    const closed = many(40).map((each) => ({ ...each, status: "fixed", title: `a${"😀".repeat(60)}` }));
    const { findings } = decodeReceipt(encodeReceipt(receipt(1, [...closed, finding(40)]), 15_000));
    expect(findings).toHaveLength(41);
    expect(findings[0].title).toMatch(/^a😀+…$/u);
    expect(findings[40]).toMatchObject(finding(40));
  });

  it("vouches for nothing once it can't hold every open finding, and keeps the proven ones first", () => {
    const others = many(300).map((each, i) => ({ ...each, ...(i % 2 ? { priority: "P2" } : { status: "dismissed" }) }));
    const decoded = decodeReceipt(encodeReceipt(receipt(1, [...others, finding(300, { priority: "P1" })]), 4000));
    expect(decoded).toMatchObject({ policy: "", complete: false });
    expect(decoded.findings[0].priority).toBe("P1");
  });

  it("gives up no blocker, proven or in doubt, and no dismissal before every lesser finding", () => {
    const kept = [
      finding(300, { priority: "P2" }),
      finding(301, { priority: "P2", status: "unconfirmed" }),
      finding(302, { priority: "P3", status: "dismissed" }),
      finding(303, { priority: "P3", status: "dismissed", check: "secrets" }),
    ];
    const lesser = many(300).map((each) => ({ ...each, priority: "P3" }));
    const decoded = decodeReceipt(encodeReceipt(receipt(1, [...lesser, ...kept], { failOn: "P2" }), 2000));
    expect(decoded.findings.length).toBeLessThan(20);
    expect(decoded.findings.map(({ id }) => id)).toEqual(expect.arrayContaining(kept.map(({ id }) => id)));
  });

  it("forgets earlier content along with the findings that were open on it", () => {
    const closed = many(200).map((each) => ({ ...each, status: "fixed" }));
    const decoded = decodeReceipt(encodeReceipt(receipt(1, closed, { contents: ["earlier", "today"] }), 4000));
    expect(decoded).toMatchObject({ findings: [], contents: ["today"] });
  });

  describe("in any room", () => {
    const outcomes = [
      ["earlier", "verified"],
      ["today", "fixed"],
    ];
    const kinds = [
      { priority: "P1" },
      { priority: "P0", status: "unconfirmed" },
      { priority: "P3", status: "dismissed" },
      { priority: "P2" },
      { priority: "P2", status: "unconfirmed" },
      { priority: "P0", status: "fixed" },
      { priority: "P1", status: "rejected" },
    ];
    const all = many(35).map((each, index) => ({ ...each, ...kinds[index % kinds.length], outcomes }));
    const idsOf = (...some) => all.filter((_, index) => some.includes(index % kinds.length)).map(({ id }) => id);
    const whole = receipt(50, all, { failOn: "P1", contents: ["earlier", "today"] });
    const rooms = Array.from({ length: 40 }, (_, index) => Math.round(600 * 1.12 ** index));
    const versions = rooms.map((room) => {
      const encoded = encodeReceipt(whole, room);
      const decoded = decodeReceipt(encoded);
      const has = (ids) => ids.every((id) => decoded.findings.some((each) => each.id === id));
      return { room, length: encoded.length, decoded, has };
    });

    it("fits", () => {
      expect(versions.filter(({ length, room }) => length > room)).toEqual([]);
    });

    it("keeps every blocker and dismissal while it keeps anything else", () => {
      const essential = idsOf(0, 1, 2);
      const lacking = versions.filter(({ has }) => !has(essential));
      expect(lacking.flatMap(({ decoded }) => decoded.findings).filter(({ id }) => !essential.includes(id))).toEqual(
        [],
      );
      expect(Math.max(...lacking.map(({ room }) => room))).toBeLessThan(essential.length * 200);
    });

    it("says so exactly when a blocker is missing", () => {
      const missing = versions.map(({ has }) => !has(idsOf(0, 1)));
      expect(versions.map(({ decoded }) => decoded.lostBlockers === true)).toEqual(missing);
      expect(new Set(missing).size).toBe(2);
    });

    it("remembers earlier content only with every finding and outcome", () => {
      const intact = versions.map(
        ({ decoded }) => decoded.findings.filter((each) => each.outcomes.length === 2).length === all.length,
      );
      expect(versions.map(({ decoded }) => decoded.contents?.includes("earlier") ?? false)).toEqual(intact);
      expect(new Set(intact).size).toBe(2);
    });

    it("remembers today's content only with every open finding", () => {
      const open = versions.map(({ has }) => has(idsOf(0, 1, 2, 3, 4)));
      expect(versions.map(({ decoded }) => decoded.contents?.includes("today") ?? false)).toEqual(open);
    });
  });

  it("is not read when it is of a newer version", () => {
    expect(decodeReceipt(deflateSync(JSON.stringify({ ...small, version: 2 })).toString("base64url"))).toBeUndefined();
  });

  it("is read unchanged or not at all, however it is damaged", () => {
    const damage = fc.tuple(fc.nat(payload.length - 1), fc.nat(40), fc.string());
    const property = fc.property(damage, ([at, lost, added]) => {
      const decoded = decodeReceipt(payload.slice(0, at) + added + payload.slice(at + lost));
      expect([undefined, small]).toContainEqual(decoded);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it("is never made of arbitrary JSON", () => {
    const property = fc.property(
      fc.json(),
      (json) => decodeReceipt(deflateSync(json).toString("base64url")) === undefined,
    );
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

describe("merging another run's receipt", () => {
  it("keeps the word that blockers were lost", () => {
    const [sound, lossy] = [receipt(1, []), receipt(1, [], { lostBlockers: true })];
    expect([mergeReceipts(sound, lossy), mergeReceipts(lossy, sound)]).toMatchObject(
      Array(2).fill({ lostBlockers: true }),
    );
  });

  it("adds its spend and proofs, but not its coverage, nor a proof that we saw fixed", () => {
    const ours = receipt(1, [finding(0, { status: "fixed" }), finding(1, { status: "rejected" })]);
    const merged = mergeReceipts(ours, receipt(5, many(3), { spend: { b: 2 }, granted: ["9"] }));
    expect(merged).toMatchObject({ files: ours.files, spend: { a: 1.5, b: 2 }, granted: ["9"] });
    expect(merged.findings.map(({ status }) => status)).toEqual(["fixed", "verified", "verified"]);
  });
});
