// What Anno's requests have in common.

export const csrf = document.querySelector('meta[name="csrf-token"]').content;

// Anno refuses in plain text. Anything else comes from a proxy, or from a wifi's sign-in page.
export function isOurRefusal(contentType) {
  return (contentType || "").startsWith("text/plain");
}

// No reply came, or it says that Anno cannot answer for now.
export function isUnreached(status) {
  return !status || status >= 502;
}

// Safari 15 has no AbortSignal.timeout().
export async function within(milliseconds, request) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), milliseconds);
  try {
    return await request(abort.signal);
  } finally {
    clearTimeout(timer);
  }
}
