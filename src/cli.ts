import "./run/tuning.js";
import { createCommandLine } from "./cli/command-line.js";
import { EXIT, openTerminal } from "./cli/terminal.js";
import { routeWarnings, startDeadline } from "./run/process.js";

const terminal = openTerminal(process.env);
const { run, explain, warn } = createCommandLine(process.env, terminal);

routeWarnings(warn);
// Node's own handler would print past the sanitiser, and exit with the code that means "blocked".
process.on("uncaughtException", async (error) => process.exit(await explain(error)));
const deadline = startDeadline((reason) => {
  warn(`${reason} It did not stop in time, so no report was written.`);
  process.exit(EXIT.incomplete);
});

const code = await run(process.argv.slice(2), deadline).catch(explain);
// An empty write waits for the progress lines before it.
await terminal.err.write("");
process.exit(code);
