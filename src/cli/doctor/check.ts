export interface Check {
  name: string;
  ok: boolean;
  /** What was found or, for a failure, the cause and the remedy. */
  text: string;
}
