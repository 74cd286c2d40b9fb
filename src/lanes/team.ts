import { isLaneFile } from "../core/own-files.js";
import type { ObjectId, Repo, TreeEntry } from "../core/repo.js";
import { mask, type Secrets } from "../core/secrets.js";
import { decodeText } from "../core/text.js";
import { FileError } from "../core/yaml.js";
import { type Lane, readLane } from "./lane.js";

export interface TeamLanes {
  lanes: Lane[];
  broken: { path: string; text: string; error: FileError }[];
  notes: string[];
}

/** Reads a commit's lane files. */
export async function teamLanes(
  { repo, secrets }: { repo: Repo; secrets: Secrets },
  commit: ObjectId,
): Promise<TeamLanes> {
  const found: TeamLanes = { lanes: [], broken: [], notes: [] };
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
      else found.notes.push(`${path} asks nothing, so it is not a lane.`);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      found.broken.push({ path, text: text ?? "", error });
    }
  }
  return found;
}
