export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="diff-counts">
      {added > 0 && <span className="plus">+{added.toLocaleString('en')}</span>}{' '}
      {removed > 0 && <span className="minus">−{removed.toLocaleString('en')}</span>}
    </span>
  );
}
