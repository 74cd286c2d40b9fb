import { openCheckout } from "../adapters/git/checkout.js";
import type { Remote } from "../adapters/git/environment.js";
import { recoverFix } from "../adapters/workspace/journal.js";
import type { Checkout } from "../core/checkout.js";
import type { Session } from "./session.js";

/** Works in the repository that holds the current folder. With a `remote`, there need be none. */
export async function inCheckout<T>(
  { env, signal, warn }: Session,
  work: (checkout: Checkout) => Promise<T>,
  remote?: Remote,
): Promise<T> {
  const checkout = await openCheckout(".", { env, signal, remote });
  try {
    // First, or half a fix would be taken for the user's own work.
    for (const note of recoverFix(checkout)) warn(note);
    return await work(checkout);
  } finally {
    await checkout.close();
  }
}
