import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: [".ci/*.test.ts"], testTimeout: 300_000 } });
