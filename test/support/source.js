// Loaded before each test file, so that an import from src/ finds what scripts/test.js made of it.
import { register } from 'node:module';

register('./source-hooks.js', import.meta.url);
