export const action = () => import("../../src/action.ts");
export const cli = () => import("../../src/cli.ts");
