// Agents' Markdown is untrusted: raw HTML stays text, images are never fetched, and only http(s) links open.
import type { Element, Root } from 'hast';
import { toJsxRuntime, type Components } from 'hast-util-to-jsx-runtime';
import { createContext, memo, use, useMemo, type ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { NO_FILES, type Files } from '../../shared/attachments';
import { act } from '../actions';
import { AttachmentView } from '../attachments/attachment-view';
import { Diagram } from '../attachments/diagram';
import { offThread } from '../ui/off-thread';
import { useLoaded } from '../ui/use-loaded';
import { markdownChunks, type Chunk } from './chunks';
import { Pieces, Slice } from './pieces';
import { madeVisibleInProse } from './visible';

const PATIENCE_MS = 2000;
const parse = offThread<string, Root>('markdown-worker.js', PATIENCE_MS);
const FilesContext = createContext(NO_FILES);

function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!/^https?:\/\//i.test(href)) return <span>{children}</span>;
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

/** The parser escapes some characters of a path, and leaves those that the agent escaped. */
const samePath = (src: string) => (path: string) => {
  const plain = (text: string): string => new URLSearchParams(`p=${text.replace(/[&+]/g, '_')}`).get('p') ?? '';
  return plain(src) === plain(path);
};

function Image({ src, alt, written }: { src: string; alt: string; written: string }) {
  const { attached, refused } = use(FilesContext);
  const attachment = attached.find(({ paths }) => paths.some(samePath(src)));
  if (attachment) return <AttachmentView attachment={attachment} caption={alt} />;
  const isWeb = /^https?:\/\//i.test(src);
  const why = isWeb ? 'nothing is fetched from the web' : refused.find(({ path }) => samePath(src)(path))?.why;
  return (
    <>
      <Link href={src}>{written}</Link> {why && <small className="warning">not shown: {why}</small>}
    </>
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

const COMPONENTS: Partial<Components> = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src, alt = '', node }) => (
    <Image src={String(src)} alt={alt} written={String(node?.properties.dataWritten)} />
  ),
  input: ({ checked }) => (
    <span role="img" aria-label={checked ? 'done' : 'to do'}>
      {checked ? '☑' : '☐'}
    </span>
  ),
  p: ({ children, className }) => (
    <p dir="auto" className={className}>
      {children}
    </p>
  ),
  table: ({ children }) => (
    <div className="wide" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((rank) => [`h${rank}`, heading(rank)])),
};

const WITH_DIAGRAMS: Partial<Components> = {
  ...COMPONENTS,
  pre({ node, children }) {
    const source = (node?.children[0] as Element | undefined)?.properties.dataDiagram;
    return typeof source === 'string' ? <Diagram source={source} /> : <pre>{children}</pre>;
  },
};

/** Text that is not parsed yet, or cannot be, is still shown. */
const Piece = memo(function Piece({ text, plain, cut }: Chunk) {
  const { value: tree, error } = useLoaded(plain ? null : text, (signal) => parse(text, signal));
  if (tree)
    return toJsxRuntime(tree, { Fragment, jsx, jsxs, passNode: true, components: cut ? COMPONENTS : WITH_DIAGRAMS });
  return (
    <div aria-busy={!plain && !error}>
      <Slice text={text} reveal={madeVisibleInProse} />
    </div>
  );
});

export function Markdown({ text, files = NO_FILES }: { text: string; files?: Files }) {
  const pieces = useMemo(() => ({ [Symbol.iterator]: () => markdownChunks(text) }), [text]);
  return (
    <div className="markdown">
      <FilesContext value={files}>
        <Pieces pieces={pieces} draw={(chunk, at) => <Piece key={at} {...chunk} />} />
      </FilesContext>
    </div>
  );
}
