import { chromium } from 'playwright-core';
import { findProgram, needs } from './programs.js';

/** Options for a test or suite that calls `launchBrowser`. */
export const needsBrowser = needs('chromium');

/** Starts the Chromium on PATH, headless, with WebGL drawn in software. The caller closes it. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: findProgram('chromium'),
    args: ['--disable-quic', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  });
}
