/** A mistake that the user can mend. The message names the remedy and is shown without a stack trace. */
export class UserError extends Error {
  override readonly name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Why a file could not be used, without the system call and path that Node adds after a comma. */
export function fileFault(error: unknown): string {
  return messageOf(error).replace(/,.*/s, "");
}
