/** Like try and finally, but `tidy` is also run after Stop, which skips every finally. */
export function tidyingUp<T>(action: () => T, tidy: () => void): T {
  const afterStop = setImmediate(tidy);
  try {
    return action();
  } finally {
    clearImmediate(afterStop);
    tidy();
  }
}
