import assert from 'node:assert/strict';
import { test } from 'node:test';
import { basketTotal } from '../src/basket.js';
import { formatMoney } from '../src/money.js';
import { receipt } from '../src/receipt.js';
import { search } from '../src/shelf.js';

test('money is written in dollars and cents', () => {
  assert.equal(formatMoney(1250), '$12.50');
});

test('five jars cost the full price', () => {
  assert.equal(basketTotal([{ jars: 5, price: 1000 }]), 5000);
});

test('a dozen jars are 10% off', () => {
  assert.equal(basketTotal([{ jars: 12, price: 1000 }]), 10800);
});

test('search finds a honey by part of its name', () => {
  assert.equal(search('blossom')[0].name, 'Lime blossom');
});

test('a receipt ends with what there is to pay', () => {
  assert.match(receipt([{ name: 'Clover', jars: 2, price: 675 }]), /To pay +\$13\.50$/);
});
