/** Like try and finally, but `cleanUp` also runs after Jupyter's Stop button, which skips `finally`. */
export function withCleanup<T>(action: () => T, cleanUp: () => void): T {
  const afterStop = setImmediate(cleanUp);
  try {
    return action();
  } finally {
    clearImmediate(afterStop);
    cleanUp();
  }
}
