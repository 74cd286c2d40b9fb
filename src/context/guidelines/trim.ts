import { type GuideBlock, keepBlocks } from "./blocks.js";

// Words can't tell a rule from process: "Reports" may head either. So they only order what is cut when room is short.

const words = (...lists: string[]): RegExp => new RegExp(`\\b(?:${lists.join(" ").replaceAll(" ", "|")})\\b`, "i");

/** Titles about taking part in a project, or working at a terminal. */
const PROCESS = words(
  "conduct licen[cs]\\w* CLA DCO legal agreements? sign\\w* certificate governance maintainers? sponsor\\w* donat\\w*",
  "issues? bugs? report\\w* feature.requests? enhancements? propos\\w* questions? support help contact community",
  "triag\\w* labels? fork\\w* clon\\w* branch\\w* commits? pull.requests? PRs? patch(?:es)? submi\\w* merg\\w*",
  "releas\\w* publish\\w* backport\\w* install\\w* set(?:ting)?.?up prerequisites getting.started quick.?start",
  "running building debugging commands process workflow translat\\w* thank\\w* welcome credits acknowledg\\w*",
  "contents feedback join\\w* ways.to FAQ roadmap discuss\\w* (?:AI|LLM).(?:policy|usage|tools|assist\\w*)",
);

/** Titles about the code, which win: "Error reporting" is no bug tracker. */
const CODE = words(
  "style\\w* conventions? standards? rules coding naming architecture design APIs? errors? compatib\\w* deprecat\\w*",
  "performance logging dependenc\\w* migrations? writing",
);

const DEMAND = words("must should shall never always avoid prefer don.t do.not required?");

/** How likely a heading or a file's name is to stand over rules: 1, -1, or 0 when it doesn't tell. */
export function promiseOf(title: string): number {
  const spaced = title.replaceAll("_", " ");
  return CODE.test(spaced) ? 1 : PROCESS.test(spaced) ? -1 : 0;
}

/** A guide with only as much of its process taken out, from the end, as it takes to fit. It may still be too long. */
export function shortened(guide: string, room: number): string {
  const lengths: number[] = [];
  keepBlocks(guide, (block) => !isProcess(block) || Boolean(lengths.push(block.text.length)));
  for (let excess = guide.length - room; excess > 0 && lengths.length > 0; ) excess -= lengths.pop() ?? 0;
  let seen = 0;
  return keepBlocks(guide, (block) => !isProcess(block) || seen++ < lengths.length);
}

/** The innermost heading that tells decides, and a demand is a rule under any. */
function isProcess({ headings, lead, text }: GuideBlock): boolean {
  return headings.map(promiseOf).findLast(Boolean) === -1 && !DEMAND.test(`${lead} ${text}`);
}

/** What a text adds to another that it mostly repeats, as a `CLAUDE.md` does an `AGENTS.md`. Any other is left whole. */
export function withoutRepeats(text: string, other: string): string {
  const keyOf = ({ headings, lead, text }: GuideBlock): string =>
    [...headings, lead, text].join("\0").replace(/\s+/g, " ");
  const said = new Set<string>();
  keepBlocks(other, (block) => Boolean(said.add(keyOf(block))));
  const rest = keepBlocks(text, (block) => !said.has(keyOf(block)));
  return rest.length <= text.length / 2 ? rest : text;
}
