import { useState } from 'react';
import type { Card } from '../../shared/card';
import type { Grant } from '../../shared/grants';
import { sendAnswer } from '../actions';
import { madeVisible } from '../pane/visible';
import { Field } from '../ui/field';
import { Modal } from '../ui/modal';
import { useDraft } from '../ui/use-draft';
import { useReply } from '../ui/use-reply';
import { closeDialog, useSubmit } from './closing';

export function GrantRule({ card, requestId }: { card: Card; requestId: string }) {
  const { value } = useReply('readPane', { agentId: card.id });
  const request = value?.requests.find(({ id }) => id === requestId);
  const [rules, setTyped] = useDraft(`rule:${requestId}`, request?.rules.join('\n'));
  const [scope, setScope] = useState<Grant['scope']>(card.missionId ? 'mission' : 'agent');
  const [submit, failure] = useSubmit(() => sendAnswer(card, requestId, { allow: true, grant: { scope, rules } }));
  return (
    <Modal title={`Allow for this ${scope}`} onClose={closeDialog} submit="Allow" onSubmit={submit} disabled={!rules}>
      <p>
        {card.id} asks for {request?.call.tool}:{' '}
        <code className="lines">{madeVisible(request?.call.subject ?? '')}</code>
      </p>
      <Field
        label="Rule"
        fault={failure}
        hint="A * at the end stands for any further arguments. Take it away, or add words, to narrow the rule. You can revoke it under Rules in the pane."
      >
        <textarea className="mono" rows={2} value={rules} onChange={({ target }) => setTyped(target.value)} />
      </Field>
      {card.missionId && (
        <Field label="Who may">
          <select value={scope} onChange={({ target }) => setScope(target.value as Grant['scope'])}>
            <option value="mission">Every agent of {card.mission}</option>
            <option value="agent">Only {card.id}</option>
          </select>
        </Field>
      )}
    </Modal>
  );
}
