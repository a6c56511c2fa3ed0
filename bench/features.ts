// Every feature that has no target of its own, at a usual size and at ten times that.
import { size } from '../testing/size';
import { throughCli, throughHooks, throughMcp } from './agent-features';
import { throughMission } from './mission-features';
import { printHead, reportSizes } from './report';
import { throughWindow } from './window-features';

const INTERFACES = {
  CLI: throughCli,
  MCP: throughMcp,
  Hook: throughHooks,
  Window: throughWindow,
  Mission: throughMission,
};

export async function features(newBox, model) {
  printHead('Feature', 'Usual size', 'Usual', 'Ten times that', 'Growth');
  for (const [name, measure] of Object.entries(INTERFACES)) {
    const usual = await measure(newBox, 1, model);
    const scales = [
      usual,
      await size(
        () => measure(newBox, 10, model),
        () => usual,
      )(),
    ];
    for (const timing of Object.keys(scales[0][0])) {
      const [feature, input] = timing.split(': ');
      reportSizes(
        `${name}: ${feature}`,
        input,
        scales.map((rounds) => rounds.map((round) => round[timing])),
      );
    }
  }
}
