import { ensure } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { READ } from '../reading.ts';
import { VERSION_TABLE } from '../../shared/database-file.ts';
import { listOf, loggedStep } from '../schema.ts';
import { newFile } from '../shop-file.ts';
import { contractFile, drawOwner } from '../shop.ts';
import { Store } from '../store.ts';

export const ownerChecks: Check[] = [
  {
    id: 'owners-are-separate',
    rules: ['V5', 'V2', 'V1'],
    claim: "Other owners' schema versions and tables are left alone, whatever their numbers",
    points: 1,
    needs: 'runs-the-steps-due',
    hint: 'Every statement about schema_version needs WHERE owner = ?, with the owner as a parameter.',
    read: READ.versions,
    async run(lab) {
      const file = await newFile(lab);
      const owner = drawOwner(lab);
      const theirs = {
        accounts: 99,
        Shop: 7,
        shopping: 1,
        [owner.toUpperCase()]: 1,
        [`${owner}s`]: 1,
      };
      const rows = Object.entries(theirs).map(([name, version]) => `('${name}', ${version})`);
      file.create(
        'WAL',
        'one that only other owners have used',
        `${VERSION_TABLE} ${loggedStep('theirs')};
        INSERT INTO schema_version VALUES ${rows.join(', ')}, ('at zero', 0), ('idle', 0);
        PRAGMA user_version = 2`,
      );
      const store = await Store.construct(file);
      const versions: Record<string, number> = { ...theirs };
      const steps = ['theirs'];
      const list = await lab.puppet.keep(listOf(loggedStep('a'), loggedStep('b')));
      for (const name of [owner, `${owner}'s _%`, `${owner}_`, 'at zero']) {
        if (name.includes("'")) await store.migrate(name, listOf(loggedStep('a')));
        await store.migrate(name, list);
        versions[name] = 2;
        steps.push('a', 'b');
        file.expect({ versions, steps });
      }
      await store.initialize();
      file.expect({ versions: { ...versions, shop: 2 }, steps, stock: {}, events: {} });
      ensure(
        file.snapshot().has("schema_version 'idle'"),
        'The row of an owner at schema version 0 has gone.',
      );

      // This time it is the store's own table that has to keep look-alikes apart.
      const own = await newFile(lab);
      const ownStore = await Store.construct(own);
      const alike = [owner, owner.toUpperCase(), `${owner} `];
      for (const name of alike) await ownStore.migrate(name, listOf(loggedStep('a')));
      own.expect({ versions: Object.fromEntries(alike.map((name) => [name, 1])) });

      for (const shopVersion of [1, 3]) {
        const shared = await contractFile(lab, shopVersion, 'DELETE');
        await (await Store.construct(shared)).migrate(owner, listOf(loggedStep('a')));
        shared.expect({ versions: { shop: shopVersion, [owner]: 1 }, steps: ['a'] });
      }
    },
  },
];
