import type { Ledger } from '../ledger/ledger.ts';

export function approvalSubject(_ledger: Ledger) {
  return { calls: {}, views: {} };
}
