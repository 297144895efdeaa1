import DOMPurify from 'dompurify';
import MarkdownIt from 'markdown-it';

const ALLOWED_TAGS =
  'a blockquote br code em h3 h4 h5 h6 hr li ol p pre s strong table tbody td th thead tr ul'.split(' ');
const parser = new MarkdownIt({ html: false, linkify: true });
const { escapeHtml } = parser.utils;

parser.validateLink = (url): boolean => /^https?:\/\//i.test(url);

// Loading an image would tell its server that the text was read, so it becomes a link.
parser.renderer.rules.image = (tokens, index): string => {
  const image = tokens[index]!;
  const address = escapeHtml(String(image.attrGet('src')));
  return `<a href="${address}">Image: ${escapeHtml(image.content) || address}</a>`;
};

// The text sits under the window's own two levels of heading, and may skip none.
parser.core.ruler.push('nest_headings', ({ tokens }) => {
  let deepest = 3;
  let level = 3;
  for (const token of tokens) {
    if (token.type === 'heading_open') {
      level = Math.min(deepest, Math.max(3, Number(token.tag[1]) + 1));
      deepest = Math.min(6, level + 1);
    }
    if (token.type.startsWith('heading_')) token.tag = `h${level}`;
  }
});

export function renderMarkdown(text: string): DocumentFragment {
  const fragment =
    DOMPurify.sanitize(parser.render(text), {
      ALLOWED_TAGS,
      ALLOWED_ATTR: ['href', 'start'],
      RETURN_DOM_FRAGMENT: true,
    }) ?? new DocumentFragment();
  // A link's text can claim any address; its hover shows the real one.
  for (const link of fragment.querySelectorAll('a')) link.title = link.href;
  return fragment;
}
