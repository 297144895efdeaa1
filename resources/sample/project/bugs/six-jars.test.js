import assert from 'node:assert/strict';
import { test } from 'node:test';
import { basketTotal } from '../src/basket.js';

test('exactly six jars earn the discount', () => {
  assert.equal(basketTotal([{ jars: 6, price: 1000 }]), 5400);
});
