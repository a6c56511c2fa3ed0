// Comments on passages share one list of drafts with those on code, and go the same way.
import type { Card, PaneContent } from '../../shared/card';
import { commentsIn } from '../../shared/diff/comments';
import { putComment, removeComments, useComments } from '../review/comments';
import type { PassageComment } from './comment-list';
import type { PassageProps } from './passages';

export function usePassageDrafts({ id: agentId, gate }: Card, { sentBack }: PaneContent): PassageProps {
  const comments = useComments(agentId).filter(({ at }) => at === null);
  function onChange(next: PassageComment[]): void {
    const gone = comments.filter(({ id }) => !next.some((each) => each.id === id));
    removeComments(agentId, gone);
    for (const each of next) putComment(agentId, { by: 'operator', at: null, ...each });
  }
  const sent = commentsIn(sentBack ?? '').filter(({ at }) => at === null);
  return { comments, sent, onChange: gate && !gate.sent ? onChange : undefined };
}
