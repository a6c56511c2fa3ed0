import { lazily } from '../ui/lazily';
import type { CodeReviewProps } from './code-review';

/** Fills the height that its parent gives it. Its code loads on first use. */
export const CodeReview = lazily<CodeReviewProps>(async () => (await import('./code-review')).CodeReview);
