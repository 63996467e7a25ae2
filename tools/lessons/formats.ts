// Cells, written as a Jupyter notebook (nbformat 4.5) or as its Markdown twin.
import type { Output } from '../kernel/client.ts';
import type { Cell } from './cells.ts';

export const KERNEL = {
  name: 'durable-state',
  display_name: 'TypeScript (durable state)',
  language: 'typescript',
};

const METADATA = {
  kernelspec: KERNEL,
  language_info: { name: 'typescript', file_extension: '.ts', mimetype: 'text/typescript' },
};

interface StoredCell {
  id?: string;
  cell_type: Cell['type'];
  source: string | string[];
  outputs?: Output[];
  attachments?: Cell['attachments'];
}

export function toNotebook(cells: Cell[]): string {
  let runs = 0;
  const stored = cells.map(({ id, type, text, outputs }) => ({
    cell_type: type,
    id,
    metadata: {},
    source: text.split(/(?<=\n)/),
    ...(type === 'code' && { execution_count: outputs ? ++runs : null, outputs: outputs ?? [] }),
  }));
  return `${JSON.stringify({ cells: stored, metadata: METADATA, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}

export function fromNotebook(json: string): Cell[] {
  return (JSON.parse(json).cells as StoredCell[]).map(
    ({ id = '', cell_type, source, outputs, attachments }) => ({
      id,
      type: cell_type,
      text: [source].flat().join(''),
      outputs,
      attachments,
    }),
  );
}

export function toTwin(cells: Cell[], notebookName: string): string {
  const preface = `> This is [${notebookName}](${notebookName}) as plain text, for reading. To run it, use \`npm start\`.`;
  const parts = cells.map(({ type, text }) =>
    type === 'code' ? `\`\`\`ts\n${text}\n\`\`\`` : text,
  );
  return `${[preface, ...parts].join('\n\n')}\n`;
}
