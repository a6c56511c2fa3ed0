import type { Card, PaneContent } from '../../shared/card';
import { RequestButtons } from '../agents/card-actions';
import { PlainText } from './pieces';
import { Plan, Questions } from './questions';
import { madeVisible } from './visible';

/** Every argument of the call, exactly as it would be made. */
export function RequestBox({
  card,
  request: {
    id,
    call: { tool, details, dialog },
  },
}: {
  card: Card;
  request: PaneContent['requests'][number];
}) {
  const open = card.requests.find((each) => each.id === id);
  if (!open) return null;
  const asking = { card, requestId: id, answerable: open.answerable };
  if (dialog) return 'plan' in dialog ? <Plan {...asking} {...dialog} /> : <Questions {...asking} {...dialog} />;
  return (
    <section className="box permission" role="group" aria-label={`Permission for ${tool}: ${open.gist}`}>
      <h3>
        Permission for {madeVisible(tool)} {card.project && <span className="muted">in {card.project}</span>}
      </h3>
      <dl>
        {details.map(({ name, text, side }) => (
          <div key={name} className={side}>
            <dt>{madeVisible(name).replaceAll('_', ' ')}</dt>
            <dd>
              <PlainText text={text} />
            </dd>
          </div>
        ))}
      </dl>
      <div className="buttons">
        {open.answerable ? (
          <RequestButtons card={card} requestId={id} />
        ) : (
          <span className="muted">Answer it in its terminal.</span>
        )}
      </div>
    </section>
  );
}
