// A kernel filter for a student's process: it may start threads, and no other process. A limit on
// the number of processes would not do, because the kernel doesn't hold root to one.

const SYSTEM_CALLS: Record<string, { audit: number; clone: number; refused: number[] }> = {
  // Refused: fork, vfork, unshare, and shmget and memfd_create, which hold memory past any limit.
  x64: { audit: 0xc000003e, clone: 56, refused: [57, 58, 272, 29, 319] },
  arm64: { audit: 0xc00000b7, clone: 220, refused: [97, 194, 279] },
};

const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06];
const [NUMBER, ARCHITECTURE, FIRST_ARGUMENT] = [0, 4, 16];
const [ALLOW, EPERM, ENOSYS] = [0x7fff0000, 0x50001, 0x50026];
const [CLONE3, CLONE_THREAD, OTHER_ABI] = [435, 0x10000, 0x40000000];

type Instruction = [code: number, value: number, skipIfTrue?: number, skipIfFalse?: number];

function answer(test: number, value: number, verdict: number): Instruction[] {
  return [
    [test, value, 0, 1],
    [RETURN, verdict],
  ];
}

export function seccompFilter(): Buffer {
  const calls = SYSTEM_CALLS[process.arch];
  if (!calls) throw new Error(`There is no sandbox for ${process.arch} processors.`);
  const program: Instruction[] = [
    [LOAD, ARCHITECTURE],
    [IF_EQUAL, calls.audit, 1, 0],
    [RETURN, EPERM],
    [LOAD, NUMBER],
    ...answer(IF_AT_LEAST, OTHER_ABI, EPERM),
    ...calls.refused.flatMap((call) => answer(IF_EQUAL, call, EPERM)),
    // A filter can't read clone3's flags. Told that there is no such call, libc uses clone.
    ...answer(IF_EQUAL, CLONE3, ENOSYS),
    [IF_EQUAL, calls.clone, 1, 0],
    [RETURN, ALLOW],
    [LOAD, FIRST_ARGUMENT],
    ...answer(IF_ANY_BIT, CLONE_THREAD, ALLOW),
    [RETURN, EPERM],
  ];
  const bytes = Buffer.alloc(8 * program.length);
  for (const [index, [code, value, skipIfTrue = 0, skipIfFalse = 0]] of program.entries()) {
    bytes.writeUInt16LE(code, 8 * index);
    bytes.set([skipIfTrue, skipIfFalse], 8 * index + 2);
    bytes.writeUInt32LE(value, 8 * index + 4);
  }
  return bytes;
}
