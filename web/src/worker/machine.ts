// Facts about the machine, for `src/platform/browser/system.rs`.

/** Returns the device's memory in bytes. Only Chromium reports it; elsewhere 2 GiB is assumed on a phone, or else 4. */
export function deviceMemory(): number {
  const { deviceMemory: gibibytes, userAgent } = navigator as WorkerNavigator & { deviceMemory?: number };
  return (gibibytes ?? (/Mobile/.test(userAgent) ? 2 : 4)) * 2 ** 30;
}
