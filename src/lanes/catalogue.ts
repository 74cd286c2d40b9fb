import type { Session } from "../agent/session.js";
import { breakage } from "../core/breakage.js";
import { UserError } from "../core/errors.js";
import type { Finding } from "../core/finding.js";
import { remember } from "../core/maps.js";
import type { ObjectId, TreeEntry } from "../core/repo.js";
import { mask } from "../core/secrets.js";
import { closest } from "../core/suggest.js";
import { decodeText } from "../core/text.js";
import { FileError } from "../core/yaml.js";
import { type Lane, readLane, slug } from "./lane.js";

const LANES_FOLDER = ".github/review-loop/lanes/";

export interface Catalogue {
  /** By order, then by name. */
  lanes: Lane[];
  /** One for each lane file that the change breaks. */
  findings: Finding[];
  notes: string[];
}

interface TeamLanes {
  lanes: Lane[];
  broken: { path: string; text: string; error: FileError }[];
  empty: string[];
}

/** The built-in lanes, which a fix loop or an evaluation would otherwise parse for every review. */
const parsed = new Map<string, Lane | undefined>();

function isLaneFile(path: string): boolean {
  return path.startsWith(LANES_FOLDER) && /^(?!readme\.)[^/]+\.(?:md|markdown)$/i.test(path.slice(LANES_FOLDER.length));
}

/** The built-in lanes, and the team's own from the base branch, which replace any of the same name. */
export async function loadCatalogue(session: Session): Promise<Catalogue> {
  const { change, prompts, settings } = session;
  const builtIn = [...prompts].flatMap(
    ([name, text]) =>
      (name.startsWith("lanes/") && remember(parsed, name + text, () => readLane(text, `${name}.md`))) || [],
  );
  const team = await teamLanes(session, change.policy);
  const touched = change.files.filter((file) => isLaneFile(file.path) || isLaneFile(file.base?.path ?? ""));
  // Without this, a broken file would fail every change, its own repair included.
  const repairs = team.broken.length > 0 && touched.length > 0 && touched.length === change.files.length;
  if (team.broken.length > 0 && !repairs) {
    const problems = team.broken.map(({ error }) => error.message).join("\n");
    throw new UserError(
      `${problems}\nThat is the base branch's copy. Repair it in a change that touches only lane files.`,
    );
  }

  const lanes = [...new Map([...builtIn, ...team.lanes].map((lane) => [lane.name, lane])).values()].sort(
    (a, b) => a.order - b.order || (a.name < b.name ? -1 : 1),
  );
  if (!repairs) refuseUnknown(settings.lanes, lanes);
  const after = touched.length > 0 ? (await teamLanes(session, change.head)).broken : [];
  return {
    lanes,
    findings: after
      .filter(({ path }) => touched.some((file) => file.path === path))
      .map(({ path, text, error }) => breakage("lane-file", path, text, error.problems)),
    notes: [
      ...team.empty.map((path) => `${path} asks nothing, so it is not a lane.`),
      ...(touched.length > 0 && !change.paths ? ["This change's lane files take effect once it is merged."] : []),
    ],
  };
}

async function teamLanes({ repo, secrets }: Session, commit: ObjectId): Promise<TeamLanes> {
  const found: TeamLanes = { lanes: [], broken: [], empty: [] };
  const textOf = async ({ mode, blob, path }: TreeEntry): Promise<string | undefined> => {
    const bytes = mode.startsWith("100") ? await repo.blob(blob) : undefined;
    const text = bytes && decodeText(bytes);
    return text && mask(secrets, text, path);
  };
  for (const entry of (await repo.tree(commit)).values()) {
    const { path } = entry;
    if (!isLaneFile(path)) continue;
    const text = await textOf(entry);
    const refuse = (message: string): FileError => new FileError(path, [{ line: 1, message }]);
    try {
      if (text === undefined) throw refuse("this is a link or not text; make it an ordinary UTF-8 file");
      const lane = readLane(text, path);
      if (found.lanes.some(({ name }) => name === lane?.name))
        throw refuse(`another file already defines ${lane?.name}; rename one`);
      if (lane) found.lanes.push(lane);
      else found.empty.push(path);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      found.broken.push({ path, text: text ?? "", error });
    }
  }
  return found;
}

function refuseUnknown(wanted: readonly string[], lanes: readonly Lane[]): void {
  const allowed = ["auto", ...lanes.map(({ name }) => name).sort()];
  // The adversary always runs, so naming it is harmless.
  const unknown = wanted.find((name) => name !== "adversary" && !allowed.includes(slug(name)));
  if (unknown === undefined) return;
  const likely = closest(unknown, allowed);
  const hint = likely ? ` Did you mean ${likely}?` : "";
  throw new UserError(
    `lanes: there is no lane named "${unknown.slice(0, 40)}".${hint} Allowed: ${allowed.join(", ")}.`,
  );
}
