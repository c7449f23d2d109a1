export const lines = (text: string) => text.split(/(?<=\n)/);

export const code = (source: string, ...outputs: object[]) => ({
  cell_type: 'code',
  execution_count: null,
  metadata: {},
  outputs,
  source: lines(source),
});

export const markdown = (source: string) => ({ cell_type: 'markdown', metadata: {}, source: lines(source) });

export const printed = (text: string) => ({ name: 'stdout', output_type: 'stream', text: lines(text) });

export const displayed = (data: object) => ({ data, metadata: {}, output_type: 'display_data' });

/** As Jupyter writes it. */
export function notebook(cells: object[], metadata: object = { kernelspec: { language: 'python' } }) {
  return `${JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 2 }, undefined, 1)}\n`;
}

/** The line of a notebook's JSON that holds this text. */
export function lineOf(json: string, text: string) {
  return json.split('\n').findIndex((line) => line.includes(JSON.stringify(text).slice(1, -1))) + 1;
}
