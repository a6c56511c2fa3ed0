import { typedLines } from '../../shared/as-typed';
import { unaskedOf } from '../../shared/mission/powers';
import type { ProjectSettings } from '../../shared/projects';
import { ModeField } from '../missions/worker-fields';
import { madeVisible } from '../pane/visible';
import { LinesField } from '../ui/field';

/** All that a task will run or allow, on screen before it starts. */
export function ProjectSummary({ settings, inPlace }: { settings: ProjectSettings; inPlace: boolean }) {
  const rows = Object.entries({
    'Sets up with': inPlace ? [] : typedLines(settings.setup),
    'Checks with': typedLines(settings.run),
    'Allows unasked': unaskedOf(settings.permissionMode, settings.allow),
  }).filter(([, items]) => items.length);
  if (!rows.length) return null;
  return (
    <dl className="project-summary">
      {rows.map(([name, items]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd>
            {items.map((item, at) => (
              <code key={at}>{madeVisible(item)}</code>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function ProjectFields({
  settings,
  onChange,
}: {
  settings: ProjectSettings;
  onChange(settings: ProjectSettings): void;
}) {
  const change = (part: Partial<ProjectSettings>): void => onChange({ ...settings, ...part });
  return (
    <div className="row">
      <LinesField
        label="Set-up"
        hint="Run in each new worktree, one a line"
        placeholder="npm ci"
        lines={settings.setup}
        onChange={(setup) => change({ setup })}
      />
      <LinesField
        label="Checks"
        hint="Run at the last gate, one a line"
        placeholder="npm test"
        lines={settings.run}
        onChange={(run) => change({ run })}
      />
      <LinesField
        label="Allowed without asking"
        placeholder="Bash(npm test)"
        lines={settings.allow}
        onChange={(allow) => change({ allow })}
      />
      <ModeField mode={settings.permissionMode} onChange={(permissionMode) => change({ permissionMode })} />
    </div>
  );
}
