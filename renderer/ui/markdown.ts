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

const REFERENCE = /((?<![\w/.-])(?:[\w-][\w.-]{0,99}\/[\w-][\w.-]{0,99})?#\d{1,9}\b)/;

// These two work on the sanitised result and build their elements by hand, so the allow-list stays as narrow as it is.
function showTasks(fragment: DocumentFragment): void {
  for (const entry of fragment.querySelectorAll('li')) {
    const first = (entry.firstElementChild?.matches('p') ? entry.firstElementChild : entry).firstChild;
    const mark = first instanceof Text ? /^\[([ x])\] /i.exec(first.data) : null;
    if (!mark) continue;
    const checked = mark[1] !== ' ';
    const box = {
      type: 'checkbox',
      checked,
      tabIndex: -1,
      ariaDisabled: 'true',
      ariaLabel: checked ? 'Done' : 'To do',
    };
    first!.replaceWith(
      Object.assign(document.createElement('input'), box),
      first!.textContent!.slice(mark[0].length),
    );
  }
}

function linkReferences(fragment: DocumentFragment): void {
  const walker = document.createTreeWalker(fragment, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts) {
    if (!text.data.includes('#') || text.parentElement?.closest('a, code')) continue;
    const parts = text.data.split(REFERENCE).map((part, index) => {
      if (index % 2 === 0) return part;
      const link = Object.assign(document.createElement('a'), { href: '#', textContent: part });
      link.dataset.reference = part;
      return link;
    });
    text.replaceWith(...parts);
  }
}

export function renderMarkdown(text: string, withReferences: boolean = false): DocumentFragment {
  const fragment =
    DOMPurify.sanitize(parser.render(text), {
      ALLOWED_TAGS,
      ALLOWED_ATTR: ['href', 'start'],
      RETURN_DOM_FRAGMENT: true,
    }) ?? new DocumentFragment();
  // A link's text can claim any address; its hover shows the real one.
  for (const link of fragment.querySelectorAll('a')) link.title = link.href;
  showTasks(fragment);
  if (withReferences) linkReferences(fragment);
  return fragment;
}
