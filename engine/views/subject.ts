import type {
  CallName,
  CallOutput,
  CheckedInput,
  CheckedParams,
  ViewMeta,
  ViewName,
  ViewRow,
} from '../contract/index.ts';
import type { ViewData } from '../contract/live.ts';
import type { Watched } from '../store/store.ts';

export type Handlers = {
  [Name in CallName]: (input: CheckedInput<Name>) => CallOutput<Name> | Promise<CallOutput<Name>>;
};

export type ViewSources = {
  [Name in ViewName]: {
    /** It is read again after a commit to one of these, or a change of settings. */
    tables: Watched[];
    /** For what is only in memory. Returns how to stop listening. */
    onChange?: (listener: () => void, params: CheckedParams<Name>) => () => void;
    read(params: CheckedParams<Name>): ViewData<ViewRow<Name>, ViewMeta<Name>>;
  };
};

/** The calls whose names start with one of these words, such as `runs`. */
export type HandlersOf<Prefix extends string> = Pick<Handlers, Extract<CallName, `${Prefix}.${string}`>>;
