import { createRequire } from 'node:module';
import { HumanMessage } from '@langchain/core/messages';
import { expect, test } from 'vitest';
import { ensureBuilt } from '../../tools/launch/build.js';

test("a saver's serializer still revives LangChain's objects, though LangChain is loaded late", async () => {
  const joined = createRequire(import.meta.url)((await ensureBuilt()).packages);
  const { serde } = new (joined['@langchain/langgraph-checkpoint']().MemorySaver)();
  const revived = await serde.loadsTyped('json', JSON.stringify(new HumanMessage('Two tubs')));
  expect([revived.getType(), revived.content]).toEqual(['human', 'Two tubs']);
});
