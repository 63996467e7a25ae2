// One error class for each of the store's refusals.

export class EventConflict extends Error {
  readonly code = 'EVENT_CONFLICT';
}

export class UnsupportedSchema extends Error {
  readonly code = 'UNSUPPORTED_SCHEMA';
}

export class NestedTransaction extends Error {
  readonly code = 'NESTED_TRANSACTION';
}

export class NoTransaction extends Error {
  readonly code = 'NO_TRANSACTION';
}

export class AsyncTransaction extends Error {
  readonly code = 'ASYNC_TRANSACTION';
}
