import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatMoney } from '../src/money.js';

test('cents always have two digits', () => {
  assert.equal(formatMoney(905), '$9.05');
  assert.equal(formatMoney(2500), '$25.00');
});
