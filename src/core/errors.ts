/** A mistake that the user can mend. The message names the remedy and is shown without a stack trace. */
export class UserError extends Error {
  override readonly name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What to print for an error that ends the run. Only a fault of our own shows its stack. */
export function explanationOf(error: unknown, version: string): string {
  if (error instanceof UserError) return error.message;
  return `This is a fault in review-loop ${version}. Please report it.\n${error instanceof Error ? error.stack : error}`;
}

/** Why a file could not be used, without the system call and path that Node adds after a comma. */
export function fileFault(error: unknown): string {
  return messageOf(error).replace(/,.*/s, "");
}
