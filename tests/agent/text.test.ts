import { expect, test } from 'vitest';
import { decodeText } from '../../agent/text.ts';

const utf16 = (text) => Buffer.from(text, 'utf16le');

test.for([
  ['José', 'Jos\xe9'],
  ['Åsa Østby', '\xc5sa \xd8stby'],
  ['5 €', '5 \x80'],
  ['“Bob” O’Neil', '\x93Bob\x94 O\x92Neil'],
])('a short file with %s reads the same in every encoding', ([name, inWindows1252]) => {
  const text = `Student\n${name}`;
  const saved = [
    ...[text, `\uFEFF${text}`].flatMap((each) => [
      Buffer.from(each),
      utf16(each),
      utf16(each).swap16(),
    ]),
    Buffer.from(`Student\n${inWindows1252}`, 'latin1'),
  ];
  expect(saved.map(decodeText)).toEqual(saved.map(() => text));
});
