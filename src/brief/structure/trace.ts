import type { Structure } from "../../core/brief.js";
import type { Change, ChangedFile } from "../../core/change.js";
import type { StructureContext } from "./context.js";

export interface TraceRequest {
  change: Change;
  /** The files whose diff the reader will see. */
  files: readonly ChangedFile[];
  tokenBudget?: number;
}

export async function traceStructure(_request: TraceRequest, _context: StructureContext): Promise<Structure> {
  return { text: "", excerpts: [] };
}
