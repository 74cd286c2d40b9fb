import { posix } from "node:path";
import { isFixture, isTestPath, roleOfPath } from "../../code/roles.js";
import type { LockedPackage } from "../../context/dependencies/ecosystem.js";
import { listerOf } from "../../context/dependencies/pins.js";
import type { Change } from "../../core/change.js";
import { byPriority } from "../../core/finding.js";
import type { Repo } from "../../core/repo.js";
import { listed } from "../../lib/phrases.js";
import type { CheckedFile } from "../checked-file.js";
import type { Violation } from "../violation.js";
import { type Anomaly, compareLocks, type Fetch, nameKey, unexplainedIn } from "./compare.js";
import { addressesIn, rowListerOf } from "./formats.js";
import { manifestsOf } from "./manifests.js";

interface LockInputs {
  change: Change;
  repo: Pick<Repo, "tree" | "blob">;
  /** Models see findings, so one on an ignored file names nothing that is in it. */
  isIgnored: boolean;
  notes: string[];
}

const MAX_ANOMALIES = 100;

/** No model reads a lock file, so code compares its two sides. A new one has nothing to be compared with. */
export async function checkLock(file: CheckedFile, inputs: LockInputs): Promise<Violation[]> {
  const reader = listerOf(file.path);
  if (!reader && !isLock(file.path)) return [];
  if (file.role === "vendored" || isFixture(file.path)) return [];
  const list = reader?.list ?? rowListerOf(file.path);
  const texts = [await file.baseText(), file.text];
  let sides: LockedPackage[][] | undefined;
  try {
    if (list) sides = await Promise.all(texts.map(async (text) => (text.trim() === "" ? [] : list(text))));
  } catch {
    inputs.notes.push(`${file.path} could not be parsed on both sides, so only its addresses were checked.`);
  }
  // Python's indexes take every spelling of a name for the same package.
  if (reader?.ecosystem === "python") sides = sides?.map((all) => all.map((of) => ({ ...of, name: nameKey(of.name) })));
  const [base = [], head = []] = sides?.flat().length ? sides : texts.map(addressesIn);
  const manifests = await manifestsOf(file.path, inputs.change, inputs.repo);
  // `go.sum` brings no module in, and other tools' manifests bring pods in. Nor is every file known that may ask for
  // a package in the formats without a reader, so those are judged only when lock files are all that changes.
  const isAccountable = reader
    ? reader.ecosystem !== "go"
    : !file.path.endsWith("Podfile.lock") && inputs.change.files.every(({ path }) => isLock(path));
  const unexplained = sides && isAccountable ? unexplainedIn(base, head, manifests) : [];
  const anomalies = [...compareLocks(base, head, manifests), ...unexplained].filter(
    ({ kind }) => base.length > 0 || kind === "plain" || kind === "swap",
  );
  // Finding a line is a search of the file, and far fewer than these are listed.
  return anomalies
    .sort(byPriority)
    .slice(0, MAX_ANOMALIES)
    .map((anomaly) => violationOf(anomaly, file, inputs.isIgnored));
}

const isLock = (path: string): boolean => roleOfPath(posix.basename(path)) === "lock";

const REGENERATE = "Restore the base's lock file, and let the package manager make the change again.";
const ON_INSTALL = "Whoever supplies a package runs code wherever it is installed or used.";

function violationOf({ kind, priority, fetches }: Anomaly, file: CheckedFile, isIgnored: boolean): Violation {
  const [first] = fetches;
  const shown = (text: string): string => `\`${text.replace(/[^\w@./+~-]/g, "?").slice(0, 100)}\``;
  const names = fetches
    .filter(({ of }) => of.name !== "" && !isIgnored)
    .map(({ of }) => shown(`${of.name}@${of.version}`));
  const packages = listed(names) || "a package";
  const host = first.host && !isIgnored ? shown(first.host) : "a host";
  const source = first.origin === first.host ? host : `a repository on ${host}`;
  const texts = {
    host: {
      title: "The lock file downloads from a new source",
      failurePath: `It gets ${packages} from ${source}, which the base's lock file doesn't use and no manifest names.`,
      correction: `If the source is meant, name it in the manifest or the client's settings. If not: ${REGENERATE}`,
    },
    plain: {
      title: "The lock file downloads without encryption",
      failurePath: `It gets ${packages} from ${host} over a connection that anyone on the way can alter.`,
      correction: "Use the source's `https` address.",
    },
    hash: {
      title: "A locked version has another hash",
      failurePath:
        `The hash of ${packages} is not the one that the base has for the same version, so it accepts other content.` +
        (priority === "P0" ? ` It also comes from ${source}, which is new.` : ""),
      correction: REGENERATE,
    },
    weak: {
      title: "A locked version loses its hash",
      failurePath: `The hash that the base has for ${packages} is gone or gives way to a weaker kind, so other content may pass.`,
      correction: REGENERATE,
    },
    swap: {
      title: "The lock file downloads one package under another's name",
      failurePath: `The address of ${packages} is that of a different package or version.`,
      correction: REGENERATE,
    },
    unexplained: {
      title: "The lock file gains a package that nothing asks for",
      failurePath: `No manifest names ${packages}, and no upgrade in this change needs it.`,
      correction: `If it is wanted, add it to the manifest. If not: ${REGENERATE}`,
    },
  };
  const subject = kind === "host" || kind === "plain" ? first.origin : `${first.of.name}@${first.of.version}`;
  return {
    ...texts[kind],
    check: "lock-file",
    category: "security",
    // Among tests it may be a sample that nobody installs.
    priority: priority === "P0" && isTestPath(file.path) ? "P1" : priority,
    line: lineOf(kind, first, file),
    // With the hashes, so that a dismissal covers this content and no other.
    identity: `${kind} ${subject} ${kind === "hash" || kind === "weak" ? first.hashes.join() : ""}`,
    impact: ON_INSTALL,
  };
}

/** The line that has the hash or the address, or else the package's name. An added one, unless lines were only removed. */
function lineOf(kind: Anomaly["kind"], { hashes, address, host, of }: Fetch, { added, lines }: CheckedFile): number {
  const sums = hashes
    .map((hash) => hash.replace(/.*:/, ""))
    .flatMap((sum) => [sum, Buffer.from(sum, "hex").toString("base64")]);
  const wanted =
    kind === "hash" ? sums : kind === "weak" ? [...sums, address] : kind === "unexplained" ? [] : [address, host];
  const numbers = added.size > 0 ? [...added] : lines.map((_, at) => at + 1);
  for (const piece of [...wanted, of.name]) {
    const line = piece && piece.length > 1 && numbers.find((number) => lines[number - 1]?.includes(piece));
    if (line) return line;
  }
  return numbers[0] ?? 1;
}
