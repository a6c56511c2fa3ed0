// Claude Code runs commands in Bash, in PowerShell or in both, by system, and keeps a rule to the tool that it names.

export const SHELL_TOOLS = ['Bash', 'PowerShell'];

/** A mission that allows a command means it on every system. */
export function inEveryShell(rules: string[]): string[] {
  const spellings = rules.flatMap((rule) => {
    const tool = SHELL_TOOLS.find((each) => rule === each || rule.startsWith(`${each}(`));
    return tool ? SHELL_TOOLS.map((each) => each + rule.slice(tool.length)) : rule;
  });
  return [...new Set(spellings)];
}
