// Decides whose each hand-in is. A mark goes to a row of the gradebook only if the ids match, the
// names don't disagree, and no other hand-in has as good a claim. Anything less is flagged.
import type { Gradebook, Member, Timing } from '../platforms/gradebooks/index.ts';
import { platformNamed } from '../platforms/index.ts';
import { LATE } from '../platforms/platform.ts';
import { forStudent } from '../shared/config.ts';
import type { Config } from '../shared/config.ts';
import { groupBy } from '../shared/group-by.ts';
import { lettersOf, namesAgree } from '../shared/names.ts';
import type { Person } from '../shared/names.ts';
import { who } from '../shared/words.ts';
import type { HandIn } from './hand-ins.ts';
import { linker } from './roster.ts';
import type { Link } from './roster.ts';

/** One row of the results. */
export interface Place extends Person, Timing {
  /** None for a student who has handed nothing in. */
  handIn?: HandIn;
  /** The gradebook's row for them. If there is a `doubt`, only the row that it might be. */
  member?: Member;
  /** Why the mark must not go to the gradebook. */
  doubt?: string;
  /** The platform has the hand-in under a group, or under somebody else. */
  isShared?: boolean;
  flags: string[];
}

type Claim = Place & { handIn: HandIn };

const howToSettle = ({ student }: Person): string =>
  `Its mark is not in upload.csv. Say whose it is in the config, as "owners": { ${JSON.stringify(student)}: ["ID", …] }.`;

const otherNameDoubt = (handIn: Person, name: string, member: Member): string =>
  `The name on this hand-in is "${name}", but in the gradebook ${member.student} is ${member.name}. It may be a group's. ${howToSettle(handIn)}`;

/** The gradebook's rows, under each of their ids in lower case. */
type ById = Map<string, Member[]>;

/** One student's SIS id can be another's Canvas id, so several may match. Canvas ids come first. */
function withIdOf(byId: ById, { student, aliases = [] }: Person): Member[] {
  const found = [student, ...aliases].flatMap((id) => byId.get(id.toLowerCase()) ?? []);
  return [...new Set(found)].toSorted(
    (left, right) => Number(right.student === student) - Number(left.student === student),
  );
}

const goesBy = (member: Member, name: string): boolean =>
  namesAgree(member.name, name) || name === member.hiddenName;

function claimOf(handIn: HandIn, person: Person, byId: ById): Claim {
  const claim = { student: person.student, name: person.name, handIn, flags: [] };
  const candidates = handIn.isAnonymous ? [] : withIdOf(byId, person);
  const [member, rival] = candidates.filter((each) => goesBy(each, person.name));
  if (!member) {
    const [other] = candidates;
    return { ...claim, member: other, doubt: other && otherNameDoubt(handIn, person.name, other) };
  }
  if (!rival || platformNamed(handIn.platform)?.usesGradebookIds) return { ...claim, member };
  const doubt = `${person.student} is an id of both ${who(member)} and ${who(rival)}. ${howToSettle(handIn)}`;
  return { ...claim, member, doubt };
}

/** Moodle takes some punctuation out of a group's name, and may write "&" as HTML. */
const bare = (name: string): string => lettersOf(name.replaceAll('amp;', ''));

/** Moodle names a group's folder after the group, with the group's own number. */
function groupClaims(handIn: HandIn, members: Member[]): Claim[] {
  const inGroup = (isSame: (group: string) => boolean): Member[] =>
    members.filter(({ group }) => group && isSame(group));
  const exact = inGroup((group) => group === handIn.name);
  const found = exact.length > 0 ? exact : inGroup((group) => bare(group) === bare(handIn.name));
  if (new Set(found.map(({ group }) => group)).size > 1) return [];
  return found.map((member) => ({
    student: member.student,
    name: '',
    handIn,
    member,
    flags: [],
    isShared: true,
  }));
}

/** A student keeps the gradebook's id, which they had while nothing of theirs had arrived. */
function linkedClaim(handIn: HandIn, link: Link, isAlone: boolean, byId: ById): Claim {
  const isShared =
    !isAlone || Boolean(link.group && lettersOf(link.group) === lettersOf(handIn.name));
  // The roster's name and the platform's each have to agree with the gradebook's.
  const claims = [isShared ? '' : handIn.name, link.name].map((name) =>
    claimOf(handIn, { student: link.student, name }, byId),
  );
  const claim =
    claims.find(({ doubt }) => doubt) ?? claims.find(({ name }) => name) ?? (claims[0] as Claim);
  return { ...claim, student: (!claim.doubt && claim.member?.student) || link.student, isShared };
}

function claimsOf(
  handIn: HandIn,
  config: Config,
  links: Link[],
  byId: ById,
  members: Member[],
): Claim[] {
  const owners = forStudent(config.owners, handIn.student);
  if (owners)
    return [...new Set(owners)].map((student) => {
      const [member] = withIdOf(byId, { student, name: '' });
      if (!member && members.length > 0)
        throw new Error(
          `The config names the owner "${student}", who is not in the gradebook or the roster.`,
        );
      const name = owners.length > 1 ? '' : handIn.name;
      const isShared = student !== handIn.student || !namesAgree(handIn.name, member?.name ?? '');
      return { student, name, handIn, member, flags: [], isShared };
    });
  const linked = [...new Map(links.map((link) => [link.student, link])).values()];
  if (linked.length > 0)
    return linked.map((link) => linkedClaim(handIn, link, linked.length === 1, byId));
  const claims = (handIn.people ?? [handIn]).map((person) => claimOf(handIn, person, byId));
  if (!platformNamed(handIn.platform)?.namesGroups) return claims;
  const group = groupClaims(handIn, members);
  // A group may be named after one of its members, whose number it may happen to have.
  const { member, doubt } = claims[0] as Claim;
  const isOnePerson = member && !doubt && !group.some((claim) => claim.member === member);
  return group.length === 0 || isOnePerson ? claims : group;
}

/** Of several hand-ins for one person, the latest to arrive is theirs. If they came together, each is flagged. */
function latestAmong(rivals: Claim[]): Claim[] {
  const latest = Math.max(...rivals.map(({ handIn }) => handIn.received));
  const left = rivals.filter(({ handIn }) => handIn.received === latest);
  const earlier = rivals
    .filter((claim) => !left.includes(claim))
    .map(({ handIn }) => `An earlier hand-in, ${who(handIn)}, was passed over.`);
  return left.map((claim) => {
    const others = left.filter((other) => other !== claim).map(({ handIn }) => who(handIn));
    const doubt = `Another hand-in is for the same student: ${others.join(', ')}. Neither mark is in upload.csv. Take one out, as in --remove ${JSON.stringify(claim.handIn.student)}.`;
    return { ...claim, flags: earlier, ...(others.length > 0 && { doubt }) };
  });
}

function timingOf({ student, handIn, member, doubt }: Place, links: Link[]): Timing {
  if (!handIn) return {};
  const theirs = doubt ? undefined : member;
  const ids = [student, theirs?.student ?? [], theirs?.aliases ?? []].flat();
  const link = links.find((each) => each.handedInAt && ids.includes(each.student));
  const verdict = handIn.saysIfLate ? 0 : theirs?.late;
  return {
    handedInAt: link?.handedInAt ?? handIn.handedInAt ?? theirs?.handedInAt,
    late: handIn.flags?.includes(LATE) || verdict,
  };
}

/** Without a gradebook, the roster is the class list. */
const asMember = ({ student, name }: Link): Member => ({
  student,
  name,
  aliases: [],
  flags: [],
  row: [],
  outOf: NaN,
});

/** `absent` lists who was missing last time. Without a gradebook, that is all we know of them. */
export function placesOf(
  handIns: HandIn[],
  config: Config,
  gradebook: Gradebook | undefined,
  absent: Person[] = [],
  links: Link[] = [],
): Place[] {
  const listed = gradebook?.members ?? links.map(asMember);
  const members = [...new Map(listed.map((each) => [each.student, each])).values()];
  const byId = groupBy(members, ({ student, aliases }) =>
    [student, ...aliases].map((id) => id.toLowerCase()),
  );
  const linksOf = linker(links, handIns);
  const claims = handIns.flatMap((handIn) =>
    claimsOf(handIn, config, handIn.isAnonymous ? [] : linksOf(handIn), byId, members),
  );

  const sure = claims.filter(({ doubt }) => !doubt);
  const byPerson = groupBy(sure, ({ member, student }) => [member ?? student]);
  const claimed = [
    ...[...byPerson.values()].flatMap(latestAmong),
    ...claims.filter(({ doubt }) => doubt),
  ];
  const accountedFor = new Set(claimed.flatMap(({ member, student }) => member ?? student));
  const missing: Place[] = [
    ...members
      .filter((member) => !accountedFor.has(member))
      .map((member) => ({ student: member.student, name: '', member, flags: [] })),
    ...(members.length > 0 ? [] : absent)
      .filter(({ student }) => !accountedFor.has(student))
      .map(({ student, name }) => ({ student, name, flags: [] })),
  ];

  // A group's number, or a stranger's, may be that of a student who has a row of their own.
  const isSure = ({ member, doubt }: Place): boolean => Boolean(member && !doubt);
  const taken = new Set<string>();
  return [...missing, ...claimed]
    .toSorted((left, right) => Number(isSure(right)) - Number(isSure(left)))
    .map((place) => {
      const { handIn, member, doubt } = place;
      let { student } = place;
      while (taken.has(student)) student = `${student} ${handIn?.name || 'again'}`;
      taken.add(student);
      const flags = [
        ...place.flags,
        ...(doubt ? [doubt] : (member?.flags ?? [])),
        ...(members.length > 0 && !member && !handIn?.isAnonymous
          ? [`Not in the ${gradebook ? 'gradebook' : 'roster'}.`]
          : []),
      ];
      const name = (!doubt && member?.name) || place.name;
      return { ...place, ...timingOf(place, links), student, name, flags };
    });
}

/** Compares the name inside hand-in.json with the student's, and takes it if they have none. */
export function withPackedName(place: Place, name: string, config: Config): Place {
  const { handIn, member, doubt, flags } = place;
  const isByNumber = handIn?.platform === 'plain' && !handIn.name && /^\d+$/.test(handIn.student);
  const isSettled = doubt || forStudent(config.owners, handIn?.student ?? '');
  const isAnonymous =
    handIn?.isAnonymous || (member?.hiddenName && member.hiddenName === handIn?.name);
  if (isSettled || isAnonymous || namesAgree(name, place.name))
    return { ...place, name: place.name || name };
  // The flag leaves the name out, because marking may be anonymous without our knowing.
  if (!isByNumber || !member)
    return { ...place, flags: [...flags, 'Its hand-in.json was packed under another name.'] };
  const why = otherNameDoubt(handIn, name, member);
  return { ...place, name, doubt: why, flags: [...flags, why] };
}
