const ADDRESS = /^(?:[a-z+]+:\/\/(?:[^/@]*@)?|git@)([^/:?#]+)(?::\d+(?=\/))?[/:]?([^?#]*)/i;

/** Anyone can open an account on these, so the host says nothing about who supplies a package. */
export const FORGE = /^(?:(?:www|api|codeload|git)\.)?(?:github\.com|gitlab\.com|bitbucket\.org|sr\.ht)$/;

/** Where an address leads, in one spelling. Undefined for a folder. */
export function placeOf(address = ""): { host: string; path: string[] } | undefined {
  const [, host, typed = ""] = ADDRESS.exec(address.toLowerCase()) ?? [];
  if (!host) return undefined;
  // As the client would, so that `ours/../theirs` is theirs.
  const { pathname } = new URL(`https://host/${typed}`);
  const path = pathname.replace(/\.git(?=$|[/@]).*/, "").split("/");
  // A forge serves a repository's archives from hosts of their own.
  const isForge = FORGE.test(host);
  return {
    host: isForge ? host.split(".").slice(-2).join(".") : host,
    path: path.slice(isForge && host.startsWith("api.") ? 2 : 1).filter(Boolean),
  };
}
