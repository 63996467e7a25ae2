// The framework's in-memory saver keeps bytes, which JSON has to spell as text.
import type { MemorySaver } from '@langchain/langgraph-checkpoint';

export type Memory = Pick<MemorySaver, 'storage' | 'writes'>;

export function toJson(contents: object): string {
  return JSON.stringify(contents, function (this: Record<string, unknown>, key, value: unknown) {
    const original = this[key]; // By now a Buffer has already been through its own toJSON().
    return original instanceof Uint8Array
      ? { base64: Buffer.from(original).toString('base64') }
      : value;
  });
}

export function fromJson(text: string): Memory {
  return JSON.parse(text, (_key, value) => {
    if (typeof value?.base64 === 'string')
      return new Uint8Array(Buffer.from(value.base64, 'base64'));
    if (Array.isArray(value)) return value.map((part) => part ?? undefined);
    // Without a prototype, a thread may be called "toString".
    return value && typeof value === 'object' ? Object.assign(Object.create(null), value) : value;
  });
}
