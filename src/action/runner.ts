import type { Annotation } from "../render/annotations.js";

/** The job, as GitHub's runner offers it. Text is passed on as it is, so it must have been sanitised. */
export interface Runner {
  input(name: string): string;
  log(text: string): void;
  annotate(annotation: Pick<Annotation, "level" | "message"> & Partial<Annotation>): void;
  output(name: string, value: string): void;
  /** Replaces what this step has written to the job summary. */
  summarise(markdown: string): Promise<void>;
}
