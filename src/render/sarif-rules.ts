import type { ReportingDescriptor, Result } from "sarif";
import { CATEGORIES, type Category, type Finding, FOUR_RS } from "../core/finding.js";

const DESCRIPTIONS: Record<Category, string> = {
  correctness: "Code that gives a wrong result or fails on an input that it can receive",
  security: "Code that lets an attacker run, read or change what they should not",
  access: "A missing or wrong check of who may do something",
  performance: "Work or memory that grows badly with real data",
  resilience: "A failure that is not bounded, retried, contained or reported",
  testing: "Behaviour that the tests do not really check",
  design: "A structure or contract that will be costly to keep or to roll out",
  standards: "A departure from the repository's own written rules",
  quality: "Code that is harder to read or change than it needs to be",
};

const HELP =
  "The alert gives the failure path, the impact and the smallest correction. " +
  "Only findings that passed verification are reported.";

/** Code scanning's scores for critical, high, medium and low. */
const SCORES: Record<string, number> = { P0: 9.5, P1: 8, P2: 5.5, P3: 2, error: 8, warning: 5.5, note: 2 };
const HIGHEST_MEDIUM = 6.9;

/** Holds neither priority nor wording, so an alert keeps its identity when they change. */
export function ruleIdOf({ category, check }: Finding): string {
  return check ? `${category}/${check}` : category;
}

/** From the id alone, because a result that was carried forward brings no rule with it. */
export function ruleOf(id: string, results: readonly Result[]): ReportingDescriptor {
  const [prefix, check] = id.split("/");
  const category = CATEGORIES.find((known) => known === prefix) ?? "correctness";
  const isSecurity = FOUR_RS[category] === "Risk";
  const words = id.match(/[a-z\d]+/gi) ?? [];
  return {
    id,
    name: [...words, "finding"].map((word) => word.replace(/^./, (letter) => letter.toUpperCase())).join(""),
    shortDescription: { text: check ? `Built-in check: ${check}` : `Verified ${category} finding` },
    fullDescription: { text: `${DESCRIPTIONS[category]}.` },
    help: { text: HELP },
    properties: {
      tags: [...new Set([FOUR_RS[category], category, ...(isSecurity ? ["security"] : [])])],
      ...(isSecurity && { "security-severity": securitySeverity(results) }),
    },
  };
}

/**
 * All of a rule's results share its score, and code scanning's own check fails on high or critical.
 * So a rule scores above medium only when every one of its results blocks.
 */
function securitySeverity(results: readonly Result[]): string {
  const scores = results.map(({ properties, level }) => SCORES[properties?.priority ?? level ?? "warning"] ?? 0.1);
  const highest = scores.reduce((a, b) => Math.max(a, b));
  return (results.every(({ level }) => level === "error") ? highest : Math.min(highest, HIGHEST_MEDIUM)).toFixed(1);
}
