import type { Change, Side } from "../../core/change.js";
import type { StructureContext } from "./context.js";

export async function findSymbol(
  _name: string,
  _side: Side,
  _context: StructureContext & { change: Change },
): Promise<string> {
  return "";
}
