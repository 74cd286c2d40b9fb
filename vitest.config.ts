import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Vitest starts the largest files first. These are short but run long, and would leave a core idle at the end. */
const LONG = /\/(faults|release)\/[^/]+$|\.property\.test\.ts$/;

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isLong = ({ moduleId }: TestSpecification) => Number(LONG.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    include: ["__tests__/**/*.test.ts"],
    globalSetup: ["__tests__/support/temp-root.ts"],
    setupFiles: ["src/run/tuning.ts"],
    // Most tests wait on git or a runner, and loading the source again for each file would cost more than they do.
    isolate: false,
    sequence: { sequencer: LongFirst },
    maxWorkers: availableParallelism() + 1,
    // Background compiling never pays off here. Each start of git copies the worker's page tables, so keep those few.
    execArgv: ["--no-opt", "--single-threaded-gc", "--max-semi-space-size=4", "--max-old-space-size=1000"],
    env: { MALLOC_ARENA_MAX: "1", GLIBC_TUNABLES: "glibc.malloc.hugetlb=1" },
    // The limits only catch a hang: speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
