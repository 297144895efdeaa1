import { receipt } from './receipt.js';
import { HONEYS } from './shelf.js';

console.log(receipt(HONEYS.map((honey) => ({ ...honey, jars: 1 }))));
