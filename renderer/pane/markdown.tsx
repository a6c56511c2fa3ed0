// Agents' Markdown is untrusted: raw HTML stays text, images are never fetched, and only http(s) links open.
import { Component, memo, useMemo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { act } from '../actions';
import { markdownChunks, type Chunk } from './chunks';
import { Code } from './code';
import { nothingHidden } from './nothing-hidden';
import { Pieces } from './pieces';

const PLUGINS = [remarkGfm, nothingHidden];
/** Parsing takes time that grows with the square of these runs, and no real document has them. */
const PATHOLOGICAL = /^[ \t]*(?:(?:>|[-*+] |\d+[.)] )[ \t]*){40}|\[{100}/m;

function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!/^https?:\/\//i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      onClick={(event) => {
        event.preventDefault();
        void act('openLink', { url: href });
      }}
    >
      {children}
    </a>
  );
}

/** The page's own headings are h1 to h3, and an agent may skip levels, so its headings all sit at one. */
const heading = (rank: number) =>
  function Heading({ children }: { children?: ReactNode }) {
    return (
      <h3 className={`rank-${rank}`} dir="auto">
        {children}
      </h3>
    );
  };

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src, alt }) => <Link href={typeof src === 'string' ? src : ''}>[image: {alt || 'not loaded'}]</Link>,
  input: ({ checked }) => (
    <span role="img" aria-label={checked ? 'done' : 'to do'}>
      {checked ? '☑' : '☐'}
    </span>
  ),
  p: ({ children }) => <p dir="auto">{children}</p>,
  code: ({ className, children }) => (
    <Code language={/language-(\S+)/.exec(className ?? '')?.[1]} text={String(children ?? '')} />
  ),
  table: ({ children }) => (
    <div className="wide" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((rank) => [`h${rank}`, heading(rank)])),
};

/** Text that cannot be rendered is still shown. */
class OrPlain extends Component<{ text: string; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    return this.state.failed ? <pre>{this.props.text}</pre> : this.props.children;
  }
}

const Piece = memo(function Piece({ text, plain }: Chunk) {
  if (plain || PATHOLOGICAL.test(text)) return <pre>{text}</pre>;
  return (
    <OrPlain text={text}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </OrPlain>
  );
});

export function Markdown({ text }: { text: string }) {
  const pieces = useMemo(() => [...markdownChunks(text)], [text]);
  return (
    <div className="markdown">
      <Pieces pieces={pieces} draw={(chunk, at) => <Piece key={at} {...chunk} />} />
    </div>
  );
}
