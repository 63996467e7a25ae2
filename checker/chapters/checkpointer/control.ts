// The negative control: the saver that the chapter opens with.
export { OneRowSaver as Checkpointer } from '../../../agent/graph/one-row-saver.ts';
