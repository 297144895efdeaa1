/** Prices are in cents a jar. */
export const HONEYS = [
  { name: 'Heather', price: 1250 },
  { name: 'Clover', price: 675 },
  { name: 'Lime blossom', price: 905 },
  { name: 'Wildflower', price: 780 },
];

/** The honeys whose name holds what the customer typed. */
export function search(text) {
  const wanted = text.trim();
  return HONEYS.filter((honey) => honey.name.includes(wanted));
}
