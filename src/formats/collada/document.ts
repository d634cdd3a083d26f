// A COLLADA file's elements, and the references between them.

import { decoders } from '#decoders';
import { MeshkindError } from '../../base/errors.js';
import { append } from '../../base/multimap.js';
import { numbersIn } from '../number-list.js';
import { decodeText, quoted, truncated, unescaped } from '../source.js';

export interface XmlElement {
  /** Without a namespace's prefix. */
  tag: string;
  attributes: Record<string, string | undefined>;
  text: string;
  children: XmlElement[];
  parent?: XmlElement;
}

export const childrenNamed = (element: XmlElement | undefined, tag: string): XmlElement[] =>
  element?.children.filter((child) => child.tag === tag) ?? [];

/** The first element down a path of tags. */
export function elementAt(element: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((outer, tag) => outer?.children.find((child) => child.tag === tag), element);
}

export function numbersInside(element: XmlElement | undefined): Float64Array {
  return numbersIn(new TextEncoder().encode(element?.text));
}

export class ColladaDocument {
  private readonly byId = new Map<string, XmlElement[]>();
  private readonly top: XmlElement = { tag: '', attributes: {}, text: '', children: [] };

  /** Entities that the file declares are not expanded, and nothing outside it is opened. */
  static async parse(bytes: Uint8Array): Promise<ColladaDocument> {
    const document = new ColladaDocument();
    const parser = new (await decoders.xml()).Parser();
    let open = document.top;
    parser.on('openTag', (name, attributesOf, decode) => {
      const attributes = { ...attributesOf() };
      for (const [key, value] of Object.entries(attributes)) attributes[key] = decode(value);
      const element = { tag: name.slice(name.indexOf(':') + 1), attributes, text: '', children: [], parent: open };
      open.children.push(element);
      open = element;
      if (attributes.id !== undefined) append(document.byId, attributes.id, element);
    });
    parser.on('closeTag', () => {
      open = open.parent ?? open;
    });
    for (const event of ['text', 'cdata'] as const) parser.on(event, (text) => (open.text += text));
    parser.on('error', ({ message }, context) => {
      // What follows the document is no part of it.
      if (open === document.top && open.children.length > 0) return;
      if (/^(unclosed|unexpected end)/.test(message)) throw truncated('before its last closing tag');
      throw new MeshkindError('MALFORMED', `it is not sound XML in line ${context().line + 1}; export it again`);
    });
    parser.parse(decodeText(bytes));
    if (document.root?.tag !== 'COLLADA')
      throw new MeshkindError(
        'UNKNOWN_FORMAT',
        'it is named as DAE, but is not COLLADA; check what kind of file it is',
      );
    return document;
  }

  get root(): XmlElement {
    return this.top.children[0];
  }

  /** The element with one of `tags` that a URL names. Exporters repeat ids, so one `near` the reference comes first. */
  find(url: string | undefined, tags: string[], near?: XmlElement): XmlElement | undefined {
    const id = url?.trim().replace(/^#/, '') ?? '';
    const isWanted = ({ tag }: XmlElement) => tags.includes(tag);
    return (
      near?.children.find((child) => child.attributes.id === id && isWanted(child)) ??
      (this.byId.get(id) ?? this.byId.get(unescaped(id)))?.find(isWanted)
    );
  }

  /** As `find`, for what the surface cannot do without. */
  resolve(url: string | undefined, tags: string[], near?: XmlElement): XmlElement {
    const found = this.find(url, tags, near);
    if (found) return found;
    const name = quoted(url ?? '');
    throw /^[^#]+#/.test(url ?? '')
      ? new MeshkindError('UNKNOWN_FORMAT', `a part of it is in another file, ${name}; export it as one file`)
      : new MeshkindError('MALFORMED', `it refers to the ${tags[0]} ${name}, which it lacks; export it again`);
  }

  /** The `source` of the input of `element` that has this meaning. */
  source(element: XmlElement, semantic: string): XmlElement {
    return this.resolve(inputOf(element, semantic)?.attributes.source, ['source'], element.parent);
  }

  /** The first `width` numbers of each entry of a source, as its accessor lays them out. */
  entries(source: XmlElement, width: number): Float64Array {
    const accessor = elementAt(source, 'technique_common', 'accessor');
    const array =
      elementAt(source, 'float_array') ??
      this.resolve(accessor?.attributes.source, ['float_array', 'int_array'], source);
    const numbers = numbersInside(array);
    const [offset, stride] = [Number(accessor?.attributes.offset ?? 0), Number(accessor?.attributes.stride ?? width)];
    // A parameter without a name is one to pass over.
    const named = childrenNamed(accessor, 'param').flatMap(({ attributes }, at) => (attributes.name ? [at] : []));
    const columns = named.length >= width ? named : Array.from({ length: width }, (_, at) => at);
    if (!(stride > columns[width - 1] && offset >= 0)) throw new Error('an accessor does not fit its numbers');
    if (offset === 0 && stride === width) return numbers.subarray(0, numbers.length - (numbers.length % width));
    const count = Math.max(0, Math.floor((numbers.length - offset - columns[width - 1] - 1) / stride) + 1);
    return new Float64Array(count * width).map(
      (_, at) => numbers[offset + Math.floor(at / width) * stride + columns[at % width]],
    );
  }
}

export function inputOf(element: XmlElement, semantic: string): XmlElement | undefined {
  return element.children.find(({ tag, attributes }) => tag === 'input' && attributes.semantic === semantic);
}

/** An element's lists hold several indices for each item. This gives a reader of those that have one meaning. */
export function indexReader(element: XmlElement, semantic: string): (list?: XmlElement) => Float64Array {
  const offsetOf = (input?: XmlElement) => Number(input?.attributes.offset ?? 0);
  const stride = 1 + childrenNamed(element, 'input').reduce((most, input) => Math.max(most, offsetOf(input)), 0);
  const offset = offsetOf(inputOf(element, semantic));
  return (list) => {
    const numbers = numbersInside(list);
    if (numbers.length % stride !== 0) throw new Error('a list of indices is not whole');
    const indices = new Float64Array(numbers.length / stride);
    for (let at = 0; at < indices.length; at++) indices[at] = numbers[at * stride + offset];
    return indices;
  };
}
