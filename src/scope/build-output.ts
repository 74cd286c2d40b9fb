/** Where a web project says how it is built. */
export const BUILD_SETTINGS = /^(?:package\.json|tsconfig[\w.-]*\.json|(?:vite|rollup|webpack|tsup)\.config\.\w+)$/;

/** A flag or a key that says where output goes, and its value. */
const OUTPUT =
  /(?:\bout-?(?:dir|file)|--(?:output(?:-path)?|dist-dir)|\s-o|\b(?:dir|file):|\bpath: [\w.]+\(__dirname,)["']?[\s:=]{1,9}\\?["'`]?(?:\.\/)?([\w./-]+)/gi;
const WRITES_DIST_BY_DEFAULT = /"[\w:-]+"\s*:\s*"(?:[^"]{0,200}[ ;&])?(?:(?:vite|ncc|parcel) build|webpack|tsup)[ "]/;

/** The folders and files that a build writes, from the names and texts of a project's `BUILD_SETTINGS`. */
export function buildOutputs(settings: readonly { name: string; text: string }[]): string[] {
  const named = ({ text }: { text: string }): string[] => [...text.matchAll(OUTPUT)].map(([, path = ""]) => path);
  // Where the compiler writes says nothing about the bundler.
  const bundler = settings.filter(({ name }) => !name.startsWith("tsconfig"));
  const byDefault =
    bundler.flatMap(named).length === 0 && bundler.some(({ text }) => WRITES_DIST_BY_DEFAULT.test(text));
  return [...settings.flatMap(named), ...(byDefault ? ["dist"] : [])].map((path) => path.replace(/(?<=.)\/$/, ""));
}
