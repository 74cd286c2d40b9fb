import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: [".ci/*.test.ts"], globalSetup: ["__tests__/support/temp-root.ts"], testTimeout: 300_000 },
});
