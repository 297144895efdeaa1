import { attempt } from 'es-toolkit';
import type { Tokens } from '../contract/conversation.ts';
import type { Settings } from '../contract/settings.ts';
import { normalModelName } from '../policy/model-score.ts';

/** Dollars at list price, or null for a model whose price is not known. */
export type Pricer = (model: string, tokens: Tokens, at: number) => number | null;

/** CLIs and gateways put the provider first, and write `4.5` where the maker writes `4-5`. */
function namesOf(model: string): string[] {
  const bare = model.slice(model.lastIndexOf('/') + 1).replace(/\[1m\]$/, '');
  return [...new Set([model, bare, bare.replaceAll('.', '-')])];
}

/** The most exact name wins. Cached tokens with no price of their own cost as much as other input. */
function ownPrice(overrides: Settings['prices'], model: string, tokens: Tokens): number | null {
  const byName = new Map(Object.entries(overrides).map(([name, price]) => [name.toLowerCase(), price]));
  const names = [...namesOf(model.toLowerCase()), normalModelName(model)];
  const price = names.map((name) => byName.get(name)).find(Boolean);
  if (!price) return null;
  const { input, output, cache_read: read = input, cache_write: write = input } = price;
  return (
    (tokens.input * input + tokens.output * output + tokens.cacheRead * read + tokens.cacheWrite * write) /
    1e6
  );
}

/** The price list is a megabyte, so it is loaded with the first run. */
export async function loadPricer(overrides: () => Settings['prices']): Promise<Pricer> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  return (model, tokens, at) => {
    const own = ownPrice(overrides(), model, tokens);
    if (own !== null) return own;
    const { input, output, cacheRead, cacheWrite } = tokens;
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
