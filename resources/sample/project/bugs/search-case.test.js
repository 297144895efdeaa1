import assert from 'node:assert/strict';
import { test } from 'node:test';
import { search } from '../src/shelf.js';

test('search ignores capital letters', () => {
  assert.equal(search('heather').length, 1);
  assert.equal(search('CLOVER').length, 1);
});
