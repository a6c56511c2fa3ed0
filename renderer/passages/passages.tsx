// Comments on passages of an output.
import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { clip } from '../../shared/text';
import { CommentBox, madeAt, placeOf, useHighlights, type PassageComment } from './comment-list';
import { DrawnText } from './drawn-text';
import { pickedAt, select, selectedIn, usePicking } from './use-picking';

const QUOTE_CHARS = 600;
const COMMENT_CHARS = 4000;

const bringIntoView = (element: Element | null): void => void element?.scrollIntoView({ block: 'nearest' });

export interface PassageProps {
  /** Drafts. Each keystroke is reported, so nothing that is typed can be lost. */
  comments?: PassageComment[];
  /** Leave it out where no comment can be made. */
  onChange?(comments: PassageComment[]): void;
  /** Those that went back to the agent with the version before this one. */
  sent?: PassageComment[];
}

export function Passages({
  comments = [],
  onChange,
  sent = [],
  tools,
  children,
}: PassageProps & { tools?: ReactNode; children: ReactNode }) {
  const root = useRef<HTMLDivElement>(null);
  const { picked, begin, move } = usePicking(root);
  const [editing, setEditing] = useState<{ id: string; quote: string; bottom: number } | null>(null);
  const others = comments.filter(({ id }) => id !== editing?.id);
  const text = comments.find(({ id }) => id === editing?.id)?.text ?? '';
  useHighlights(root, 'drafted', editing ? [...others, editing] : comments);
  const changed = useHighlights(root, 'sent', sent);

  function comment(): void {
    const passage = selectedIn(root.current);
    if (!passage) return begin();
    const id = crypto.randomUUID();
    madeAt.set(id, passage.start);
    setEditing({ id, quote: clip(passage.quote, QUOTE_CHARS), bottom: passage.bottom });
  }
  function show(shown: Omit<PassageComment, 'text'>): number {
    const element = root.current as HTMLElement;
    const drawn = new DrawnText(element);
    const span = placeOf(drawn, shown);
    select(drawn, span);
    return span ? pickedAt(element, drawn, span).bottom : 0;
  }
  function write(typed: string): void {
    if (!editing) return;
    const next = { id: editing.id, quote: editing.quote, text: typed };
    const all = text ? comments.map((each) => (each.id === next.id ? next : each)) : [...comments, next];
    onChange?.(typed ? all : others);
  }
  function close(keep: boolean): void {
    if (!keep || !text.trim()) onChange?.(others);
    setEditing(null);
    root.current?.focus({ preventScroll: true });
    if (editing) show(editing);
  }
  function onTextKey(event: KeyboardEvent): void {
    if (!onChange || event.target !== root.current || event.ctrlKey || event.metaKey || event.altKey) return;
    const isSelected = selectedIn(root.current) !== null;
    if (event.key === 'Enter') comment();
    else if (event.key === 'Escape' && isSelected) getSelection()?.removeAllRanges();
    else if (!move(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  function onEditorKey(event: KeyboardEvent): void {
    // Ctrl+Enter here must never reach the gate.
    event.stopPropagation();
    const isDone = event.key === 'Escape' || (event.key === 'Enter' && (event.ctrlKey || event.metaKey));
    if (isDone && !event.nativeEvent.isComposing) close(true);
  }
  const onPaneKey = useEffectEvent((event: globalThis.KeyboardEvent) => {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const isC = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === 'c' : event.code === 'KeyC';
    if (!onChange || !isC || !isPlain || (event.target as Element).matches('input, textarea, select')) return;
    event.preventDefault();
    comment();
  });
  useEffect(() => {
    const listening = new AbortController();
    root.current
      ?.closest<HTMLElement>('.pane-body')
      ?.addEventListener('keydown', (event) => onPaneKey(event), listening);
    return () => listening.abort();
  }, []);

  return (
    <div className="passages">
      <div className="buttons end passage-tools">
        {onChange && (
          <button title="Or select some text, or press C" aria-keyshortcuts="C" onClick={comment}>
            Comment on a passage
          </button>
        )}
        {tools}
      </div>
      <div className="passage-sheet">
        <div ref={root} className="passage-text" tabIndex={-1} onKeyDown={onTextKey}>
          {children}
        </div>
        {onChange && picked && !editing && (
          <div className="passage-offer box" style={{ top: picked.bottom }}>
            <button onPointerDown={(event) => event.preventDefault()} onClick={comment}>
              Comment
            </button>
            <small>Enter comments · ↑↓ sentence · ←→ word · Shift adds</small>
            <span className="unseen" role="status">
              {clip(picked.quote, QUOTE_CHARS)}
            </span>
          </div>
        )}
        {onChange && editing && (
          <div
            key={editing.id}
            ref={bringIntoView}
            className="passage-editor box"
            style={{ top: editing.bottom }}
            onKeyDown={onEditorKey}
          >
            <textarea
              autoFocus
              dir="auto"
              maxLength={COMMENT_CHARS}
              aria-label="Comment on the passage"
              placeholder="It goes to the agent with Send back"
              value={text}
              onChange={({ target }) => write(target.value)}
            />
            <div className="buttons end">
              <button onClick={() => close(false)}>Discard</button>
              <button onClick={() => close(true)}>Save comment</button>
            </div>
          </div>
        )}
      </div>
      {others.length + sent.length > 0 && (
        <ul className="passage-comments" aria-label="Comments on the output">
          {others.map((each) => (
            <CommentBox
              key={each.id}
              comment={each}
              status="Goes with Send back"
              onShow={() => show(each)}
              actions={
                onChange && {
                  Edit: () => setEditing({ ...each, bottom: show(each) }),
                  Delete: () => onChange(comments.filter(({ id }) => id !== each.id)),
                }
              }
            />
          ))}
          {sent.map((each) => (
            <CommentBox
              key={each.id}
              comment={each}
              status={changed.includes(each.id) ? 'Sent · the passage has changed' : 'Sent'}
              onShow={() => show(each)}
            />
          ))}
        </ul>
      )}
    </div>
  );
}
