import { attempt } from 'es-toolkit';
import type { Tokens } from '../contract/conversation.ts';

/** Dollars at list price, or null for a model whose price is not known. */
export type Pricer = (model: string, tokens: Tokens, at: number) => number | null;

/** CLIs and gateways put the provider first, and write `4.5` where the maker writes `4-5`. */
function namesOf(model: string): string[] {
  const bare = model.slice(model.lastIndexOf('/') + 1).replace(/\[1m\]$/, '');
  return [...new Set([model, bare, bare.replaceAll('.', '-')])];
}

/** The price list is a megabyte, so it is loaded with the first run. */
export async function loadPricer(): Promise<Pricer> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  return (model, { input, output, cacheRead, cacheWrite }, at) => {
    const counts = {
      input_tokens: input + cacheRead + cacheWrite,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      output_tokens: output,
    };
    for (const name of namesOf(model)) {
      const [, price] = attempt(() => calcPrice(counts, name, { timestamp: new Date(at) }));
      if (price) return price.total_price;
    }
    return null;
  };
}
