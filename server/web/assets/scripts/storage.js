// What a page remembers.

/**
 * A browser that blocks site data throws as soon as a storage is named. The page then works on, and
 * remembers nothing.
 * @type {(use: () => string | null | void) => string}
 */
export function withStorage(use) {
  try {
    return use() ?? "";
  } catch {
    return "";
  }
}

/** Makes a secret of 160 random bits, in hex. */
export function newSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(20));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
