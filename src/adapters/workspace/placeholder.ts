import { UserError } from "../../core/errors.js";

const PLACEHOLDER = "{file}";
/** The name travels in a variable, so the shell never reads it as syntax. */
export const FILE_VARIABLE = "REVIEW_LOOP_FILE";

/** The command as the shell gets it: `{file}` becomes a reference to the variable or, with no file, goes. */
export function fillPlaceholder(command: string, file: string | undefined, windows: boolean): string {
  if (file === undefined) {
    return command.replace(/[^\s"';&|()]*(?:"\{file\}"|'\{file\}'|\{file\})[^\s"';&|()]*/g, "");
  }
  const bare = command.replace(/(["'])\{file\}\1/g, PLACEHOLDER);
  const tokens = windows ? /\{file\}|"/g : /\{file\}|\\.|["']/gs;
  const reference = windows ? `%${FILE_VARIABLE}%` : `\${${FILE_VARIABLE}}`;
  let quote = "";
  return bare.replace(tokens, (token) => {
    if (token !== PLACEHOLDER) {
      if (token === quote) quote = "";
      else if (quote === "" && token.length === 1) quote = token;
      return token;
    }
    if (quote === "") return `"${reference}"`;
    // Quoted text may be a command for a second shell, as in `sh -c "pytest {file}"`, which would read the name.
    if (!/^[\p{L}\p{N}_./@+-]+$/u.test(file)) {
      throw new UserError(`${JSON.stringify(file)} can't be passed safely inside quotes. Take {file} out of them.`);
    }
    return quote === '"' ? reference : `'"${reference}"'`;
  });
}
