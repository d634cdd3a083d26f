// Which meshes another file needs: a robot's description, a script, a scene, a table of labels or a link.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, extname, join, posix } from 'node:path';
import { type Skipped, skipped } from '../../base/errors.js';
import { formatHint } from '../../formats/read.js';
import { usd } from '../../formats/usd/usd.js';
import { fileError } from '../file-error.js';
import { HOLDING_FOLDER, shownIn, type TidyFolder } from './files.js';
import { folded, mentionsIn } from './mentions.js';

/** In these a path that leads to a file from their own folder means that file alone. Others have search paths. */
const RELATIVE_ONLY = /\.(scad|gltf|dae|obj|md|html?)$/i;
/** These may put a name together, as `${side}_arm.stl` or `str(part, ".stl")` do. */
const TEMPLATES = /\.(scad|xacro|urdf|sdf|erb|world|launch|xml|mjcf)$/i;
const COMPUTED_NAME = /([}")*]|%s)[\w.-]*\.\w+$/;
const LITERAL_NAME = /"[\w-][\w.-]*\.\w+$/;
/** These may be binary layers, whose references are compressed. */
const PACKED_USD = /\.usdc?$/i;
const PASSED_OVER = [HOLDING_FOLDER, '.git', '.hg', '.svn'];

/** `a/b/c` gives `a/b/c`, `b/c` and `c`. */
function endingsOf(path: string): string[] {
  return path.split('/').map((_, start, names) => names.slice(start).join('/'));
}

/** The nearest comes first. */
function foldersAbove(path: string): string[] {
  return path
    .split('/')
    .map((_, count, names) => names.slice(0, -count - 1).join('/'))
    .slice(0, -1);
}

/** The keys under which a reference may mean a file: an ending of its path, or a folder above it with a clue. */
function keysOf(real: string): string[] {
  const path = folded(real);
  const clues = [path.split('/').slice(-2).join('/'), posix.extname(path), ''];
  return [...endingsOf(path), ...foldersAbove(path).flatMap((folder) => clues.map((clue) => `${folder}\0${clue}`))];
}

export class References {
  /** Files that could not be read, and so may refer to anything beside them. */
  readonly skipped: Skipped[] = [];
  /** Meshes that take in other meshes, by real path. */
  readonly assemblies = new Set<string>();
  private readonly keys = new Set<string>();
  private readonly reasons = new Map<string, string>();
  private readonly extensions: string[];

  /** `meshes` are the real paths of all that the folders hold, since a reference to one is none to its namesakes. */
  constructor(meshes: string[]) {
    for (const real of meshes) for (const key of keysOf(real)) this.keys.add(key);
    const extensions = meshes.map((real) => extname(real).slice(1).toLowerCase());
    this.extensions = [...new Set(extensions)];
  }

  /** Why a mesh must stay where it is, if it must. */
  reasonFor(real: string): string | undefined {
    return keysOf(real)
      .map((key) => this.reasons.get(key))
      .find(Boolean);
  }

  scan(folder: TidyFolder, inner = ''): void {
    const here = join(folder.real, inner);
    const attempt = (name: string, scope: string, read: () => void) => {
      try {
        read();
      } catch (error) {
        this.skipped.push(skipped(shownIn(folder, name), fileError(error, 'read')));
        this.mark(`${folded(scope)}\0`, `${shownIn(folder, name)} cannot be read, and may refer to it`);
      }
    };
    attempt(inner, here, () => {
      for (const entry of readdirSync(here, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const name = join(inner, entry.name);
        const [real, shown] = [join(here, entry.name), shownIn(folder, name)];
        if (entry.isDirectory() && !PASSED_OVER.includes(entry.name)) this.scan(folder, name);
        else if (entry.isSymbolicLink()) this.noteLink(real, shown);
        else if (entry.isFile()) attempt(name, here, () => this.noteFile(real, shown));
      }
    });
  }

  private mark(key: string, reason: string): void {
    if (this.keys.has(key) && !this.reasons.has(key)) this.reasons.set(key, reason);
  }

  private noteLink(link: string, shown: string): void {
    try {
      const target = realpathSync.native(link);
      this.mark(folded(target), `${shown} is a link to it`);
      // A description that is linked in names its meshes from where the link is.
      if (TEMPLATES.test(link) && statSync(target).isFile()) this.noteFile(link, shown);
    } catch {
      // A broken link needs nothing.
    }
  }

  private noteFile(real: string, shown: string): void {
    const reason = `${shown} refers to it`;
    // Unity's scenes name a mesh by the id in this file.
    if (real.endsWith('.meta')) this.mark(folded(real.slice(0, -'.meta'.length)), reason);
    if (PACKED_USD.test(real))
      for (const extension of usd.extensions)
        this.mark(`${folded(dirname(dirname(real)))}\0${extension}`, `${shown} may refer to it`);
    for (const mention of mentionsIn(real, this.extensions)) {
      if (formatHint(real)) this.assemblies.add(real);
      for (const key of this.keysMeant(mention, real)) this.mark(key, reason);
    }
  }

  /** `mention` ends with a mesh's extension, and where its path starts is not known. */
  private keysMeant(mention: string, referrer: string): string[] {
    const folder = folded(dirname(referrer));
    const after = (boundary: RegExp) => [
      mention,
      ...[...mention.matchAll(boundary)].map(({ index }) => mention.slice(index + 1)),
    ];
    const keys = after(/[\s"'`(<>=,;:|[]/g)
      .map((path) => posix.join(folder, path))
      .filter((path) => this.keys.has(path));
    if (keys.length > 0 && RELATIVE_ONLY.test(referrer)) return keys;

    if (TEMPLATES.test(referrer) && COMPUTED_NAME.test(mention) && !LITERAL_NAME.test(mention)) {
      // A robot's meshes lie beside the folder of its description.
      const scope = /\.scad$/i.test(referrer) ? folder : posix.dirname(folder);
      keys.push(`${scope}\0${posix.extname(mention)}`);
    }
    const longest = after(/[^\p{L}\p{N}_.-]/gu).find((ending) => this.keys.has(ending));
    if (longest === undefined) return keys;
    // A package's folder may have been renamed, so the nearest file that fits counts as well as the best fit.
    const clue = longest.split('/').slice(-2).join('/');
    const nearest = foldersAbove(folded(referrer))
      .map((above) => `${above}\0${clue}`)
      .find((key) => this.keys.has(key));
    return [...keys, longest, ...(nearest ? [nearest] : [])];
  }
}
