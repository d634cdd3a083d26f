// A stack allocator and unchecked array views. The caller releases everything at once, so kernels never free.

const ALIGNMENT: usize = 64;
const PAGE_BITS = 16;

let top: usize = (__heap_base + ALIGNMENT) & ~(ALIGNMENT - 1);

export function mark(): usize {
  return top;
}

export function release(address: usize): void {
  top = address;
}

/** Uninitialised memory, with slack after it so that a vector load may overrun the end. */
export function allocate(bytes: usize): usize {
  const start = top;
  const end = (u64(start) + u64(bytes) + 2 * ALIGNMENT) & ~u64(ALIGNMENT - 1);
  const missingPages = i32(end >> PAGE_BITS) + 1 - memory.size();
  if (missingPages > 0 && memory.grow(missingPages) < 0) unreachable();
  top = usize(end);
  return start;
}

/** A bare pointer that indexes like a typed array. */
@unmanaged
export class View<T> {
  @operator('[]')
  get(index: i32): T {
    return load<T>(changetype<usize>(this) + (usize(index) << alignof<T>()));
  }

  @operator('[]=')
  set(index: i32, value: T): void {
    store<T>(changetype<usize>(this) + (usize(index) << alignof<T>()), value);
  }

  /** The view that starts at `index`. */
  from(index: i32): View<T> {
    return changetype<View<T>>(changetype<usize>(this) + (usize(index) << alignof<T>()));
  }

  /** The 16 bytes that start at `index`. */
  vector(index: i32): v128 {
    return v128.load(changetype<usize>(this.from(index)));
  }

  setVector(index: i32, value: v128): void {
    v128.store(changetype<usize>(this.from(index)), value);
  }

  /** Sets every byte of the first `length` items; 0xff makes integers −1. */
  fillBytes(byte: u8, length: i32): View<T> {
    memory.fill(changetype<usize>(this), byte, usize(length) << alignof<T>());
    return this;
  }
}

export function array<T>(length: i32): View<T> {
  return changetype<View<T>>(allocate(usize(length) << alignof<T>()));
}

export function zeros<T>(length: i32): View<T> {
  return array<T>(length).fillBytes(0, length);
}

/** Integers that all start as −1. */
export function unset(length: i32): View<i32> {
  return array<i32>(length).fillBytes(0xff, length);
}
