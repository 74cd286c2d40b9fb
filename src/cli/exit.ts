/** A fault of our own exits as `incomplete`: it must pass for neither a clean review nor a blocked one. */
export const EXIT = { pass: 0, blocked: 1, usage: 2, incomplete: 3 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
